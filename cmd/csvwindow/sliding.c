/* The functions over a window. For each, the work per record does not grow with the window. */
#include "csvwindow/window.h"

#include "table/compose.h"

INLINE bool has_window(const struct added_column *addition)
{
    return addition->records || addition->duration.text;
}

static uint64_t first_row_by_time(struct walk *walk, struct track *track)
{
    uint64_t row = track->first_row;

    timeline_admit(&track->timeline, &walk->point->stamp, walk->cursor);
    wide too_old = timeline_step(&track->timeline, walk->now, -1);
    *(wide *)queue_push(&track->times, sizeof(wide)) = walk->now;
    for (; row < walk->row && *(const wide *)queue_front(&track->times) <= too_old; row++)
        queue_drop_front(&track->times, sizeof(wide));
    return row;
}

/* Moves the window on to the record in hand, and returns how many records have left it. */
INLINE uint64_t slide(struct walk *walk, struct track *track)
{
    uint64_t records = track->addition->records;
    uint64_t left =
        records ? walk->row > records : first_row_by_time(walk, track) - track->first_row;

    track->first_row += left;
    return left;
}

/*
 * Counts, sums and spreads. track->tally is that of the samples in track->values. A sample that
 * leaves is subtracted if that is exact, as it nearly always is. Subtracting from a rounded sum
 * would let errors pile up, so then all the samples are replaced by a stack in track->tallies: for
 * a, b and c, the tallies of c, of b+c and on top of a+b+c. Each record that leaves pops one.
 */

INLINE uint64_t *count_of(void *tally)
{
    return tally;
}

static void stack_tallies(struct walk *walk, struct track *track, const struct tally_type *type)
{
    *count_of(track->scratch) = *count_of(track->tally) = 0;
    while (!queue_is_empty(&track->values)) {
        const struct sample *sample = queue_back(&track->values, sizeof *sample);
        if (sample->size)
            type->add(&walk->aggregator, track->scratch, sample, NULL);
        queue_drop_back(&track->values, sizeof *sample);
        memcpy(queue_push(&track->tallies, type->size), track->scratch, type->size);
    }
}

INLINE void drop_oldest(struct walk *walk, struct track *track, const struct tally_type *type)
{
    if (LIKELY(queue_is_empty(&track->tallies))) {
        const struct sample *oldest = queue_front(&track->values);
        if (LIKELY(!oldest->size || type->subtract(track->tally, oldest))) {
            queue_drop_front(&track->values, sizeof *oldest);
            return;
        }
        stack_tallies(walk, track, type);
    }
    queue_drop_back(&track->tallies, type->size);
}

/* The top of the stack, together with the samples that have come since. */
static void *whole_tally(struct walk *walk, struct track *track, const struct tally_type *type)
{
    memcpy(track->scratch, queue_back(&track->tallies, type->size), type->size);
    if (*count_of(track->tally))
        type->combine(&walk->aggregator, track->scratch, track->tally);
    *count_of(track->scratch) += *count_of(track->tally);
    return track->scratch;
}

void step_tally(struct walk *walk, struct track *track, struct buffer *out)
{
    const struct result *result = &track->addition->result;
    const struct tally_type *type = result->function->tally;
    const struct sample *sample = track_amount(walk, track);

    if (has_window(track->addition)) {
        for (uint64_t left = slide(walk, track); left; left--)
            drop_oldest(walk, track, type);
        *(struct sample *)queue_push(&track->values, sizeof *sample) = *sample;
    }
    if (sample->size)
        type->add(&walk->aggregator, track->tally, sample, walk->record);

    void *tally =
        LIKELY(queue_is_empty(&track->tallies)) ? track->tally : whole_tally(walk, track, type);
    if (*count_of(tally))
        result->function->print(&walk->aggregator, out, tally, result);
    else if (result->function->outcome == OUTCOME_COUNT)
        buffer_add_byte(out, '0');
}

/*
 * min and max. track->values holds the candidates: the values of the window that no later one
 * beats. So the best is at the front. Their spellings are in track->texts.
 */

struct candidate {
    struct decimal value;
    uint64_t row;
    size_t size; /* of its spelling */
};

/* sign is -1 for min and 1 for max. */
INLINE void add_candidate(struct walk *walk, struct track *track, const struct sample *sample,
                          int sign)
{
    while (!queue_is_empty(&track->values)) {
        const struct candidate *rival = queue_back(&track->values, sizeof *rival);
        if (decimal_compare(&sample->value, &rival->value) * sign <= 0)
            break;
        queue_drop_back(&track->texts, rival->size);
        queue_drop_back(&track->values, sizeof *rival);
    }
    if (!has_window(track->addition) && !queue_is_empty(&track->values))
        return; /* the better one never leaves */
    *(struct candidate *)queue_push(&track->values, sizeof(struct candidate)) =
        (struct candidate){sample->value, walk->row, sample->size};
    copy_padded(queue_push(&track->texts, sample->size), sample_field(sample, walk->record));
}

INLINE void step_extreme(struct walk *walk, struct track *track, struct buffer *out, int sign)
{
    const struct sample *sample = track_amount(walk, track);

    if (has_window(track->addition))
        slide(walk, track);
    if (sample->size)
        add_candidate(walk, track, sample, sign);
    while (!queue_is_empty(&track->values)) {
        const struct candidate *best = queue_front(&track->values);
        if (best->row >= track->first_row) {
            buffer_add_padded(out, (struct text){queue_front(&track->texts), best->size});
            return;
        }
        queue_drop_front(&track->texts, best->size);
        queue_drop_front(&track->values, sizeof *best);
    }
}

void step_min(struct walk *walk, struct track *track, struct buffer *out)
{
    step_extreme(walk, track, out, -1);
}

void step_max(struct walk *walk, struct track *track, struct buffer *out)
{
    step_extreme(walk, track, out, 1);
}
