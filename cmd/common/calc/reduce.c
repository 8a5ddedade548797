#include "calc/reduce.h"

#include "sys/tuned.h"

enum { SHORT_RECORD = 24 }; /* in bytes; such a one costs more to trim than to carry */

void row_reducer_start(struct row_reducer *reducer, struct packer *packer,
                       const struct aggregation *aggregation)
{
    *reducer = (struct row_reducer){packer, may_be_plain(&aggregation->table->layout.keys)};
    for (size_t i = 0; i < RESULT_COUNT(aggregation); i++)
        reducer->wants_fields |= result_uses_text(&RESULTS(aggregation)[i]);
    trimmer_start(&reducer->trimmer, aggregation, packer->sort->samples.offset);
}

/* The cursor's row, with only what the answer needs of it. */
INLINE struct packed_row reduced_row(struct row_reducer *reducer, const struct packing *packing,
                                     const struct cursor *cursor)
{
    struct packed_row row = packed_row_at(packing, cursor);
    bool plain_key = reducer->plain_keys && is_plain_key(row.key);

    /* Of records that tie, the earliest spells the key, the time, the minimum and the maximum. */
    if (!plain_key || reducer->wants_fields || packing->time_size)
        row.origin.position = position_at(cursor);
    if (plain_key && !reducer->wants_fields)
        row.record.size = 0;
    else if (plain_key)
        trim_to_samples(&reducer->trimmer, &row, packing);
    else if (row.record.size > SHORT_RECORD)
        trim_row(&reducer->trimmer, &row);
    return row;
}

/* The fast path, for rows that need only their plain key and their numbers. Returns where it
 * stopped. */
INLINE const struct row *pack_bare_rows(struct packer *packer, const struct row *row,
                                        const struct row *end, const struct packing *packing)
{
    const struct batch batch = *packer->cursor->batch; /* a copy can stay in registers */
    const char *extra =
        batch.extras.data + (size_t)(row - batch_rows(&batch)) * packing->extra_size;
    char *out =
        buffer_room(packer->out, packed_room(packing, (size_t)(end - row), end->key - row->key));

    for (; row < end && is_plain_key(row_key(&batch, row)); row++, extra += packing->extra_size)
        out = packed_put(out, packing,
                         &(struct packed_row){.key = row_key(&batch, row), .extra = extra});
    buffer_end_at(packer->out, out);
    return row;
}

INLINE void pack_rows(struct row_reducer *reducer, const struct row *first, const struct row *end,
                      const struct packing packing)
{
    struct packer *packer = reducer->packer;
    const bool may_be_named = reducer->may_be_named;
    struct cursor cursor = {
        .extra_size = packing.extra_size, .batch = packer->cursor->batch, .row = first};

    if (reducer->plain_keys && !reducer->wants_fields && !may_be_named && !packing.time_size)
        cursor.row = pack_bare_rows(packer, first, end, &packing);
    for (; cursor.row < end; cursor.row++) {
        struct packed_row row = reduced_row(reducer, &packing, &cursor);
        if (may_be_named)
            row.origin = packer_origin(packer, cursor.row);
        packed_add(packer->out, &packing, &row);
    }
}

DEFINE_TUNED(void, pack_tuned,
             (struct row_reducer * reducer, const struct row *first, const struct row *end),
             (reducer, first, end),
             CALL_WITH_PACKING(pack_rows, &reducer->packer->sort->runs.packing, reducer, first,
                               end))

void pass_to_sort(struct row_reducer *reducer, const struct row *first, const struct row *end)
{
    pack_tuned(reducer, first, end);
}

struct packed_row reduce_row(struct row_reducer *reducer)
{
    return reduced_row(reducer, &reducer->packer->sort->runs.packing, reducer->packer->cursor);
}
