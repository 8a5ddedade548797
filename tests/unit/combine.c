/* Rows dealt out to several aggregators and then combined must give what one aggregator gives. */
#include "calc/aggregate.h"
#include "check.h"

enum { SHARES = 3, COLUMNS = 2 };

#define LIST                                                                                       \
    "count,count:1,sum:1,mean:1,min:1,max:1,first:1,last:1,stddev:1,median:1,p90:2,ohlc:2,wmean:"  \
    "1:2,var:1,distinct:2"

struct share {
    struct aggregator aggregator;
    struct group *group;
};

/* Equal values get different spellings, some of them too long to lie within the tally. */
static struct sample add_field(struct buffer *record)
{
    int steps = (int)below(9) - 4, zeros = (int)(below(8) ? below(4) : 40);
    struct sample sample = {{steps * 7, 1, false}, (uint32_t)record->size};

    if (below(4))
        buffer_format(record, "%0*.1f", 4 + zeros, steps * 0.7);
    sample.size = (uint32_t)record->size - sample.start;
    return sample;
}

static void add_row(struct share *whole, struct share *share, struct buffer *record)
{
    const struct aggregation *plan = whole->aggregator.aggregation;
    struct sample fields[COLUMNS], samples[3 * COLUMNS];

    buffer_set(record, text_of(""));
    for (size_t i = 0; i < COLUMNS; i++)
        fields[i] = add_field(record);
    CHECK(MEASURE_COUNT(plan) <= COUNT_OF(samples));
    for (size_t i = 0; i < MEASURE_COUNT(plan); i++)
        samples[i] = fields[MEASURES(plan)[i].column];
    group_add(&whole->aggregator, whole->group, record->data, samples);
    group_add(&share->aggregator, share->group, record->data, samples);
}

/* The groups are used again, since printing must leave nothing of the last one behind. */
static void check_group(struct share *whole, struct share *shares, size_t rows)
{
    struct buffer record = {0}, wanted = {0}, got = {0};
    struct share *target = &shares[below(SHARES)];

    for (size_t row = 0; row < rows; row++) {
        struct share *share = &shares[below(SHARES)];
        share->aggregator.position = row;
        add_row(whole, share, &record);
    }
    for (struct share *share = shares; share < shares + SHARES; share++) {
        if (share == target)
            continue;
        group_combine(&target->aggregator, target->group, share->group);
        group_print(&share->aggregator, share->group, &record);
    }
    group_print(&whole->aggregator, whole->group, &wanted);
    group_print(&target->aggregator, target->group, &got);
    subjects[0] = buffer_text(&wanted);
    subjects[1] = buffer_text(&got);
    CHECK(text_equal(subjects[0], subjects[1]));
    buffer_free(&record);
    buffer_free(&wanted);
    buffer_free(&got);
}

int main(int argc, char **argv)
{
    static struct aggregation plan;
    struct share shares[1 + SHARES];

    CHECK(argc == 2);
    const struct settings settings = {.tmpdir = argv[1]};
    const struct table table = {.settings = &settings, .header.dialect = {',', true}};
    words_add(&plan.lists, "mean:1,sum:1");
    CHECK(!aggregation_bind(&plan, (struct columns){NULL, COLUMNS}).status);
    CHECK(TALLY_COUNT(&plan) == 1 && group_size(&plan) <= 88);
    words_add(&plan.lists, LIST);
    CHECK(!aggregation_bind(&plan, (struct columns){NULL, COLUMNS}).status);

    for (struct share *share = shares; share <= shares + SHARES; share++) {
        aggregator_start(&share->aggregator, &plan, &table, 0);
        share->group = allocate(1, group_size(&plan));
    }
    for (size_t round = 0; round < 3000; round++)
        check_group(shares, shares + 1,
                    round % 1000 ? below(12) : 20000); /* the large ones spill */
    for (struct share *share = shares; share <= shares + SHARES; share++) {
        group_release(&share->aggregator, share->group);
        CHECK(share->aggregator.spill.held == 0 && share->aggregator.spelling_memory == 0);
        aggregator_free(&share->aggregator);
        free(share->group);
    }
    return 0;
}
