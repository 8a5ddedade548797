/* From samples to a group's tallies. */
#include "calc/aggregate.h"

#include "calc/functions.h"
#include "table/diagnose.h"
#include "table/feed.h"

#include <assert.h>

/* In whole words, so that groups can lie end to end. */
static size_t symbols_size(const struct aggregation *aggregation)
{
    size_t words =
        (MEASURE_COUNT(aggregation) * sizeof(uint16_t) + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    return words * sizeof(uint64_t);
}

size_t group_size(const struct aggregation *aggregation)
{
    return sizeof(struct group) + aggregation->tallies_size + symbols_size(aggregation);
}

static bool uses_sets(const struct aggregation *aggregation)
{
    for (size_t i = 0; i < TALLY_COUNT(aggregation); i++)
        if (TALLIES(aggregation)[i].type->uses_sets)
            return true;
    return false;
}

void aggregator_start(struct aggregator *aggregator, const struct aggregation *aggregation,
                      const struct table *table, size_t memory)
{
    /* The sets' hash table gets as much as all the spools. */
    struct spill spill =
        spill_with(table->settings->tmpdir, uses_sets(aggregation) ? memory / 2 : memory);

    *aggregator =
        (struct aggregator){aggregation, table, spill, .sets = {&aggregator->spill, spill.budget}};
}

void aggregator_free(struct aggregator *aggregator)
{
    assert(aggregator->spelling_memory == 0); /* each group has been released */
    text_sets_free(&aggregator->sets);
    spill_free(&aggregator->spill);
    splitter_free(&aggregator->splitter);
    rank_finder_free(&aggregator->ranks);
}

/* cursor is on the record that has the symbol, or NULL if that is not known. */
static void note_symbol(const struct aggregation *aggregation, struct group *group, size_t measure,
                        uint16_t symbol, const struct cursor *cursor)
{
    uint16_t *known = &group_symbols(aggregation, group)[measure];

    if (symbols_clash(*known, symbol))
        die("%s: column %s has both %s and %s in one group, and they have no common measure; "
            "convert them to one, or group them apart",
            cursor ? CURSOR_WHERE(cursor) : aggregation->table->first_name,
            table_column_label(aggregation->table, MEASURES(aggregation)[measure].column).string,
            symbol_name(*known).string, symbol_name(symbol).string);
    *known = symbol;
}

void group_add(struct aggregator *aggregator, struct group *group, const char *record,
               const struct sample *samples)
{
    const struct tally_slot *slot = TALLIES(aggregator->aggregation);

    group->rows++;
    for (size_t left = aggregator->aggregation->tallies.size; left; left -= sizeof *slot, slot++) {
        const struct sample *sample = &samples[slot->measure];
        if (UNLIKELY(sample->value.symbol))
            note_symbol(aggregator->aggregation, group, slot->measure, sample->value.symbol,
                        aggregator->cursor);
        if (sample->size)
            slot->type->add(aggregator, group->tallies + slot->offset, sample, record);
    }
}

void groups_add(struct aggregator *aggregator, const struct additions *additions)
{
    const struct aggregation *aggregation = aggregator->aggregation;

    for (const struct addition *each = additions->list; each < additions->end; each++)
        each->group->rows++;
    for (size_t i = 0; i < TALLY_COUNT(aggregation); i++) {
        const struct tally_slot *slot = &TALLIES(aggregation)[i];
        if (slot->type->add_many)
            slot->type->add_many(aggregator, additions, *slot);
        else
            add_each(aggregator, additions, *slot, NULL);
    }
}

void group_combine(struct aggregator *aggregator, struct group *group, const struct group *other)
{
    const uint16_t *symbols =
        (const void *)(other->tallies + aggregator->aggregation->tallies_size);

    assert(group != other);
    for (size_t i = 0; i < MEASURE_COUNT(aggregator->aggregation); i++)
        if (symbols[i])
            note_symbol(aggregator->aggregation, group, i, symbols[i], NULL);
    group->rows += other->rows;
    for (size_t i = 0; i < TALLY_COUNT(aggregator->aggregation); i++) {
        const struct tally_slot *slot = &TALLIES(aggregator->aggregation)[i];
        uint64_t *count = (void *)(group->tallies + slot->offset);
        const uint64_t *other_count = (const void *)(other->tallies + slot->offset);
        if (*other_count && slot->type->combine)
            slot->type->combine(aggregator, count, other_count);
        *count += *other_count;
    }
}

void group_release(struct aggregator *aggregator, struct group *group)
{
    for (size_t i = 0; i < TALLY_COUNT(aggregator->aggregation); i++) {
        const struct tally_slot *slot = &TALLIES(aggregator->aggregation)[i];
        if (slot->type->release)
            slot->type->release(aggregator, group->tallies + slot->offset);
    }
}
