/*
 * Packed rows: rows that have been parsed once, on their way through a sort inside one process.
 * A sort costs by the byte, so a row has only what is asked for, each part in a short form:
 *
 *     sizes    of the row, its key and its record: a byte each, or a zero and then four bytes each
 *     key      with the time after it, if rows of one key are ordered by one
 *     extras   what the layout's extract function made of the record
 *     origin   its position, line and file, and last a byte that gives their sizes
 *     record   and a line feed
 */
#ifndef KEY_PACKED_H
#define KEY_PACKED_H

#include "key/batch.h"
#include "key/sample.h"
#include "lib/reader.h"
#include "value/timestamp.h"

/* A time sorts as its whole units, its billionths and the rest, so that few of its bits vary. */
enum { UNITS_SIZE = 9, TIME_SIZE = UNITS_SIZE + 4 + 4, POSITION_SIZE = 7 };

/* What all the rows of one sort have in common. */
struct packing {
    /*
     * 0; TIME_SIZE if rows of one key are ordered by a time; POSITION_SIZE more if then by that.
     * The extras of such a row, if it has any, begin with a struct timestamp of that time.
     */
    size_t time_size;
    size_t extra_size;
    struct dialect dialect;
    struct sample_layout samples; /* optional */
    const char *usual_name;       /* optional: of the file that most rows come from */
};

/* Where a row came from. A zero takes no room, so leave out what nothing will ask for. */
struct origin {
    uint64_t position; /* the row's number in all the input */
    uint64_t line;     /* in the user's file, or IS_SUMMARY */
    /* That file's name, which comes back as NULL if it is the usual one; or the summary. */
    const void *source;
};

#define IS_SUMMARY ((UINT64_C(1) << 56) - 1) /* the largest number that an origin can have */

/* Whatever a row stands for begins with this. */
struct summary {
    const char *name;
    uint64_t line;
};

/* The texts are padded. */
struct packed_row {
    struct text record, key;
    struct origin origin;
    wide time;
    const char *extra;
};

/* Of the parts of a row. key does not count the time. */
struct packed_sizes {
    uint32_t row, key, record;
};

enum { SHORT_SIZES = 3, LONG_SIZES = 1 + sizeof(struct packed_sizes) };

INLINE size_t stamp_size(const struct packing *packing)
{
    return packing->time_size && packing->extra_size ? sizeof(struct timestamp) : 0;
}

/* Where the samples begin and end in a row's extras. */
INLINE size_t samples_start(const struct packing *packing)
{
    return packing->samples.count ? packing->samples.offset : packing->extra_size;
}

INLINE size_t samples_end(const struct packing *packing)
{
    return samples_start(packing) + packing->samples.count * sizeof(struct sample);
}

/*
 * Calls an INLINE function with a packing as its last argument. Rows with no time and at most one
 * sample get copies of the code in which the compiler knows that, since they are so cheap to sort.
 */
#define CALL_WITH_PACKING(function, packing, ...)                                                  \
    (has_only_samples(packing, 0)   ? function(__VA_ARGS__, with_only_samples(packing, 0))         \
     : has_only_samples(packing, 1) ? function(__VA_ARGS__, with_only_samples(packing, 1))         \
                                    : function(__VA_ARGS__, *(packing)))

INLINE bool has_only_samples(const struct packing *packing, size_t count)
{
    return !packing->time_size && packing->samples.count == count &&
           packing->extra_size == count * sizeof(struct sample);
}

INLINE struct packing with_only_samples(const struct packing *packing, size_t count)
{
    return (struct packing){0,
                            count * sizeof(struct sample),
                            packing->dialect,
                            {0, count, packing->samples.uses},
                            packing->usual_name};
}

INLINE char *pack_time(char *out, const struct packing *packing, const struct packed_row *row)
{
    const wide units = whole_units(row->time);
    const uint64_t fraction = (uint64_t)(row->time - units * UNIT_TICKS);

    *out = (char)((units >> 64) + 128); /* so that memcmp puts negative times first */
    store_word(out + 1, big_endian((uint64_t)units));
    store_word(out + UNITS_SIZE,
               big_endian(fraction / SECOND_NANOS << 32 | fraction % SECOND_NANOS));
    store_word(out + TIME_SIZE, big_endian(row->origin.position << 8));
    return out + packing->time_size;
}

INLINE wide unpack_time(const char *in)
{
    const wide units = ((unsigned char)*in - 128) * ((wide)1 << 64) + big_endian(load_word(in + 1));
    const uint64_t fraction = big_endian(load_word(in + UNITS_SIZE));

    return units * UNIT_TICKS + (fraction >> 32) * SECOND_NANOS + (uint32_t)fraction;
}

INLINE char *copy_between(char *out, const char *from, size_t start, size_t end)
{
    return start < end ? copy_short(out, (struct text){from + start, end - start}) : out;
}

INLINE char *pack_extras(char *out, const struct packing *packing, const char *extra)
{
    if (stamp_size(packing))
        *out++ = (char)((const struct timestamp *)(const void *)extra)->kind;
    out = copy_between(out, extra, stamp_size(packing), samples_start(packing));
    out = samples_shorten(out, (const void *)(extra + samples_start(packing)), packing->samples);
    return copy_between(out, extra, samples_end(packing), packing->extra_size);
}

/* Stores a number without its high zero bytes, and returns how many that leaves. */
INLINE unsigned store_number(char *out, uint64_t number)
{
    store_word(out, little_endian(number));
    return number ? 8 - leading_zeros(number) / 8 : 0;
}

INLINE uint64_t load_number(const char *in, unsigned size)
{
    return little_endian(load_word(in) & load_word(leading_ones(size)));
}

/* The last byte has three bits for the size of each number, and this if there is a source. */
enum { HAS_SOURCE = 1 << 6 };

INLINE char *pack_origin(char *out, const struct packing *packing, struct origin origin)
{
    const unsigned position_size = store_number(out, origin.position);
    const unsigned line_size = store_number(out + position_size, origin.line);
    const void *source = origin.source; /* so that origin can stay in registers */
    const bool has_source = source && source != packing->usual_name;

    assert(origin.position < IS_SUMMARY && origin.line <= IS_SUMMARY);
    out += position_size + line_size;
    if (has_source) {
        memcpy(out, (const void *)&source, sizeof source);
        out += sizeof source;
    }
    *out = (char)(position_size | line_size << 3 | (has_source ? HAS_SOURCE : 0));
    return out + 1;
}

/* Of a record in an unpacked batch. */
INLINE struct origin origin_of(const char *record)
{
    const char *end = record - 1;
    const unsigned sizes = (unsigned char)*end, position_size = sizes & 7,
                   line_size = sizes >> 3 & 7;
    struct origin origin = {0};

    if (sizes == 0)
        return origin;
    if (sizes & HAS_SOURCE) {
        end -= sizeof origin.source;
        memcpy((void *)&origin.source, end, sizeof origin.source);
    }
    origin.line = load_number(end - line_size, line_size);
    origin.position = load_number(end - line_size - position_size, position_size);
    return origin;
}

/* The slow path of packed_put: moves a row on to make room for long sizes. Returns its end. */
char *pack_long_sizes(char *start, struct packed_sizes sizes);

/* The most that so many rows take, whose keys and records have so many bytes in all. */
INLINE size_t packed_room(const struct packing *packing, size_t rows, size_t bytes)
{
    return bytes + rows * (LONG_SIZES + packing->time_size + 2 * packing->extra_size +
                           sizeof(struct origin) + 2);
}

/* Writes into padded room, and returns the end. */
INLINE char *packed_put(char *start, const struct packing *packing, const struct packed_row *row)
{
    char *end = copy_short(start + SHORT_SIZES, row->key);

    if (packing->time_size)
        end = pack_time(end, packing, row);
    if (packing->extra_size)
        end = pack_extras(end, packing, row->extra);
    end = pack_origin(end, packing, row->origin);
    end = copy_between(end, row->record.data, 0, row->record.size);
    *end++ = '\n';
    const struct packed_sizes sizes = {(uint32_t)(end - start), (uint32_t)row->key.size,
                                       (uint32_t)row->record.size};
    start[0] = (char)sizes.row;
    start[1] = (char)sizes.key;
    start[2] = (char)sizes.record;
    return LIKELY(sizes.row <= UINT8_MAX) ? end : pack_long_sizes(start, sizes);
}

INLINE void packed_add(struct buffer *out, const struct packing *packing,
                       const struct packed_row *row)
{
    char *room = buffer_room(out, packed_room(packing, 1, row->key.size + row->record.size));

    buffer_end_at(out, packed_put(room, packing, row));
}

/* Returns where the row's key is. */
INLINE const char *packed_sizes_at(const char *row, struct packed_sizes *sizes)
{
    const unsigned char *bytes = (const void *)row;
    struct packed_sizes stored; /* so that the caller's can stay in registers */

    if (LIKELY(bytes[0])) {
        *sizes = (struct packed_sizes){bytes[0], bytes[1], bytes[2]};
        return row + SHORT_SIZES;
    }
    memcpy(&stored, row + 1, sizeof stored);
    *sizes = stored;
    return row + LONG_SIZES;
}

/* Makes rows of the batch's data for sorting. Each record is a whole packed row. */
void packed_index(struct batch *batch, const struct packing *packing);

/* Replaces the batch with about target bytes of whole rows, indexed. False at the end. */
bool packed_read(struct reader *reader, struct batch *batch, const struct packing *packing,
                 size_t target);

#endif
