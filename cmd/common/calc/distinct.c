#include "calc/distinct.h"

struct distinct {
    uint64_t count; /* of values, repeats included */
    struct text_set *set;
};

static struct text_set *set_of(struct aggregator *aggregator, struct distinct *distinct)
{
    if (!distinct->set)
        distinct->set = text_set_new(&aggregator->sets);
    return distinct->set;
}

static void add_distinct(struct aggregator *aggregator, void *tally, const struct sample *sample,
                         const char *record)
{
    struct distinct *distinct = tally;
    struct text value = sample_field(sample, record);

    if (field_may_be_quoted(aggregator, value))
        value = field_decode(&aggregator->splitter, value);
    distinct->count++;
    text_set_add(set_of(aggregator, distinct), value);
}

static void combine_distinct(struct aggregator *aggregator, void *tally, const void *other)
{
    text_set_add_all(set_of(aggregator, tally), ((const struct distinct *)other)->set);
}

static void clear_distinct(void *tally)
{
    struct distinct *distinct = tally;

    if (distinct->set)
        text_set_clear(distinct->set);
}

static void release_distinct(struct aggregator *aggregator, void *tally)
{
    struct distinct *distinct = tally;

    (void)aggregator;
    if (distinct->set)
        text_set_free(distinct->set);
}

void print_distinct(struct aggregator *aggregator, struct buffer *out, const void *tally,
                    const struct result *result)
{
    (void)aggregator, (void)result;
    whole_print(out, text_set_count(((const struct distinct *)tally)->set));
}

const struct tally_type distinct_tally = {sizeof(struct distinct), add_distinct,
                                          combine_distinct,        clear_distinct,
                                          release_distinct,        .uses_sets = true};
