#include "calc/choice.h"

#include "table/compose.h"

/* Where a record stands in sorted order, within its group. */
struct standing {
    wide time;
    uint64_t position;
};

INLINE bool is_before(struct standing a, struct standing b)
{
    return a.time != b.time ? a.time < b.time : a.position < b.position;
}

INLINE struct standing standing_now(const struct aggregator *aggregator)
{
    return (struct standing){aggregator->time, aggregator->position};
}

/* A copy of a field, quotes and all. */
struct spelling {
    struct standing standing;
    size_t size;
    char small[32];
    struct buffer large; /* for a field that does not fit small */
};

static struct text text_kept(const struct spelling *spelling)
{
    bool small = spelling->size <= sizeof spelling->small;
    return (struct text){small ? spelling->small : spelling->large.data, spelling->size};
}

static __attribute__((noinline)) void
spelling_set_large(struct aggregator *aggregator, struct spelling *spelling, struct text field)
{
    aggregator->spelling_memory -= spelling->large.capacity;
    buffer_set(&spelling->large, field);
    aggregator->spelling_memory += spelling->large.capacity;
}

/* Takes a padded field. */
INLINE void spelling_set(struct aggregator *aggregator, struct spelling *spelling,
                         struct text field)
{
    spelling->standing = standing_now(aggregator);
    spelling->size = field.size;
    if (LIKELY(field.size <= sizeof spelling->small))
        memcpy(spelling->small, field.data, sizeof spelling->small);
    else
        spelling_set_large(aggregator, spelling, field);
}

static void spelling_copy(struct aggregator *aggregator, struct spelling *to,
                          const struct spelling *from)
{
    spelling_set(aggregator, to, text_kept(from));
    to->standing = from->standing;
}

static void spelling_print(struct aggregator *aggregator, struct buffer *out,
                           const struct spelling *spelling)
{
    const struct dialect *dialect = &aggregator->table->header.dialect;
    struct text raw = text_kept(spelling);
    char padded[sizeof spelling->small + PADDING];

    if (raw.data == spelling->small)
        raw.data = memcpy(padded, spelling->small, sizeof spelling->small);
    if (field_may_be_quoted(aggregator, raw)) /* quotes stay only if they are needed */
        field_encode(out, dialect, field_decode(&aggregator->splitter, raw));
    else
        buffer_add_padded(out, raw);
}

static void spelling_free(struct aggregator *aggregator, struct spelling *spelling)
{
    aggregator->spelling_memory -= spelling->large.capacity;
    buffer_free(&spelling->large);
}

struct choice {
    uint64_t count;
    struct spelling spelling;
};

struct extreme {
    struct choice choice;
    struct decimal value;
};

static void add_first(struct aggregator *aggregator, void *tally, const struct sample *sample,
                      const char *record)
{
    struct choice *choice = tally;

    if (choice->count++ == 0 || is_before(standing_now(aggregator), choice->spelling.standing))
        spelling_set(aggregator, &choice->spelling, sample_field(sample, record));
}

static void add_last(struct aggregator *aggregator, void *tally, const struct sample *sample,
                     const char *record)
{
    struct choice *choice = tally;

    if (choice->count++ == 0 || !is_before(standing_now(aggregator), choice->spelling.standing))
        spelling_set(aggregator, &choice->spelling, sample_field(sample, record));
}

static void combine_first(struct aggregator *aggregator, void *tally, const void *other)
{
    struct choice *choice = tally;
    const struct choice *rival = other;

    if (choice->count == 0 || is_before(rival->spelling.standing, choice->spelling.standing))
        spelling_copy(aggregator, &choice->spelling, &rival->spelling);
}

static void combine_last(struct aggregator *aggregator, void *tally, const void *other)
{
    struct choice *choice = tally;
    const struct choice *rival = other;

    if (choice->count == 0 || !is_before(rival->spelling.standing, choice->spelling.standing))
        spelling_copy(aggregator, &choice->spelling, &rival->spelling);
}

/* sign is -1 for min and 1 for max. */
static __attribute__((noinline)) void add_extreme_any(struct aggregator *aggregator,
                                                      struct extreme *extreme,
                                                      const struct sample *sample,
                                                      const char *record, int sign)
{
    int order =
        extreme->choice.count++ ? decimal_compare(&sample->value, &extreme->value) * sign : 1;

    if (order > 0 ||
        (order == 0 && is_before(standing_now(aggregator), extreme->choice.spelling.standing))) {
        extreme->value = sample->value;
        spelling_set(aggregator, &extreme->choice.spelling, sample_field(sample, record));
    }
}

/* The fast path, which calls nothing: most values have the same scale and are no new extreme. */
INLINE bool pass_over(struct extreme *extreme, const struct sample *sample, int sign)
{
    const struct decimal *value = &sample->value, *best = &extreme->value;

    if (!extreme->choice.count || value->scale != best->scale ||
        (sign < 0 ? value->digits <= best->digits : value->digits >= best->digits))
        return false;
    extreme->choice.count++;
    return true;
}

static bool add_if_no_min(void *tally, const struct sample *sample)
{
    return pass_over(tally, sample, -1);
}

static bool add_if_no_max(void *tally, const struct sample *sample)
{
    return pass_over(tally, sample, 1);
}

static void combine_extremes(struct aggregator *aggregator, struct extreme *extreme,
                             const struct extreme *rival, int sign)
{
    int order = extreme->choice.count ? decimal_compare(&rival->value, &extreme->value) * sign : 1;

    if (order > 0 || (order == 0 && is_before(rival->choice.spelling.standing,
                                              extreme->choice.spelling.standing))) {
        extreme->value = rival->value;
        spelling_copy(aggregator, &extreme->choice.spelling, &rival->choice.spelling);
    }
}

static void add_min(struct aggregator *aggregator, void *tally, const struct sample *sample,
                    const char *record)
{
    if (!add_if_no_min(tally, sample))
        add_extreme_any(aggregator, tally, sample, record, -1);
}

static void add_many_to_min(struct aggregator *aggregator, const struct additions *additions,
                            struct tally_slot slot)
{
    add_each(aggregator, additions, slot, add_if_no_min);
}

static void add_max(struct aggregator *aggregator, void *tally, const struct sample *sample,
                    const char *record)
{
    if (!add_if_no_max(tally, sample))
        add_extreme_any(aggregator, tally, sample, record, 1);
}

static void add_many_to_max(struct aggregator *aggregator, const struct additions *additions,
                            struct tally_slot slot)
{
    add_each(aggregator, additions, slot, add_if_no_max);
}

static void combine_min(struct aggregator *aggregator, void *tally, const void *other)
{
    combine_extremes(aggregator, tally, other, -1);
}

static void combine_max(struct aggregator *aggregator, void *tally, const void *other)
{
    combine_extremes(aggregator, tally, other, 1);
}

static void release_choice(struct aggregator *aggregator, void *tally)
{
    spelling_free(aggregator, &((struct choice *)tally)->spelling);
}

void print_choice(struct aggregator *aggregator, struct buffer *out, const void *tally,
                  const struct result *result)
{
    (void)result;
    spelling_print(aggregator, out, &((const struct choice *)tally)->spelling);
}

const struct tally_type first_tally = {sizeof(struct choice), add_first, combine_first,
                                       .release = release_choice};
const struct tally_type last_tally = {sizeof(struct choice), add_last, combine_last,
                                      .release = release_choice};
const struct tally_type min_tally = {sizeof(struct extreme), add_min, combine_min,
                                     .release = release_choice, .add_many = add_many_to_min};
const struct tally_type max_tally = {sizeof(struct extreme), add_max, combine_max,
                                     .release = release_choice, .add_many = add_many_to_max};
