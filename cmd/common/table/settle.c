#include "table/settle.h"

#include "sys/threads.h"
#include "table/lookahead.h"
#include "value/number.h"
#include "value/scalar.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

/* A column of whole numbers has no mark to find, and must not cost a second reading. */
#define MARK_REACH MIB
#define MARK_REACH_AMONG_SEMICOLONS (64 * MIB) /* where a decimal comma is to be expected */

/* The words of the --settled file, whose lines are like "3 dmy". */
static const struct reading {
    const char *word;
    enum fault doubt;
    unsigned clues;
} readings[] = {
    {"point", FAULT_TWO_WAY_NUMBER, CLUE_POINT},
    {"comma", FAULT_TWO_WAY_NUMBER, CLUE_COMMA},
    {"dmy", FAULT_TWO_WAY_DATE, CLUE_NOT_MDY | CLUE_NOT_YMD},
    {"mdy", FAULT_TWO_WAY_DATE, CLUE_NOT_DMY | CLUE_NOT_YMD},
    {"ymd", FAULT_TWO_WAY_DATE, CLUE_NOT_DMY | CLUE_NOT_MDY},
};

struct settling {
    pthread_mutex_t lock; /* one column is settled at a time */
    struct buffer rules; /* of struct value_rules *: all that were made, for threads may hold any */
    struct buffer unsettled; /* of struct doubt */
    _Atomic unsigned *met; /* if there are pipes: the clues that parsers have met in each column */
};

/* One look through a column. */
struct doubt {
    const struct table *table;
    size_t column;
    enum fault kind;
    unsigned clues;
};

/* A column that contradicts itself gets the first that fits; its parsers will report it. */
static const struct reading *reading_for(unsigned clues, enum fault doubt)
{
    for (const struct reading *each = readings; each < readings + COUNT_OF(readings); each++)
        if (each->doubt == doubt && (clues & each->clues) == each->clues)
            return each;
    return NULL;
}

void settle_as(struct table *table, size_t column, unsigned clues)
{
    struct layout *layout = &table->layout;
    struct value_rules *rules = allocate(1, sizeof *rules);

    *rules = *layout_rules(layout, column);
    rules->settled |= clues;
    *BUFFER_PUSH(&table->settling->rules, struct value_rules *) = rules;
    if (!layout->column_rules)
        layout->column_rules = allocate(MAX_COLUMNS + 1, sizeof *layout->column_rules);
    layout->column_rules[column] = rules;
}

static void read_settled(struct table *table, const char *path)
{
    FILE *file = fopen(path, "r");
    char line[32], *word;

    while (file && fgets(line, sizeof line, file)) {
        size_t column = strtoul(line, &word, 10) - 1, i = 0;
        word[strcspn(word, "\n")] = '\0';
        while (i < COUNT_OF(readings) && !(*word == ' ' && strcmp(word + 1, readings[i].word) == 0))
            i++;
        if (column >= MAX_COLUMNS || i == COUNT_OF(readings))
            die("%s: --settled needs lines like '3 dmy', not %s", path, QUOTED(text_of(line)));
        if (!reading_for(layout_rules(&table->layout, column)->settled, readings[i].doubt))
            settle_as(table, column, readings[i].clues);
    }
    if (file)
        fclose(file);
}

static void append_settled(const char *path, size_t column, const struct reading *reading)
{
    struct sink file =
        sink_on_fd(open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666), path);

    if (file.fd < 0)
        die_errno("%s: cannot write", path);
    buffer_format(&file.pending, "%zu %s\n", column + 1, reading->word);
    sink_close(&file);
}

static bool add_clues(void *context, struct text value)
{
    struct doubt *doubt = context;

    doubt->clues |= value_clues(&doubt->table->layout.rules, value, doubt->kind);
    return !reading_for(doubt->clues, doubt->kind);
}

/* What a pipe gave earlier cannot be seen again, but its parsers have told what it held. */
static bool add_clues_met(void *context)
{
    struct doubt *doubt = context;

    doubt->clues |= doubt->table->settling->met[doubt->column];
    return reading_for(doubt->clues, doubt->kind) != NULL;
}

static bool was_left_unsettled(const struct settling *settling, size_t column, enum fault kind)
{
    const struct doubt *doubts = BUFFER_ITEMS(&settling->unsettled, struct doubt);

    for (size_t i = 0; i < BUFFER_COUNT(&settling->unsettled, struct doubt); i++)
        if (doubts[i].column == column && doubts[i].kind == kind)
            return true;
    return false;
}

static bool look_for_reading(struct table *table, size_t column, enum fault kind)
{
    struct doubt doubt = {table, column, kind};

    look_ahead(table, &(struct look){column, add_clues, &doubt,
                                     .is_answered = table->settling->met ? add_clues_met : NULL});
    const struct reading *reading = reading_for(doubt.clues, kind);
    if (!reading) {
        *BUFFER_PUSH(&table->settling->unsettled, struct doubt) = doubt;
        return false;
    }
    settle_as(table, column, reading->clues);
    if (table->settings->settled)
        append_settled(table->settings->settled, column, reading);
    return true;
}

bool settle_column(struct table *table, size_t column, enum fault doubt)
{
    struct held_report *held = report_switch(NULL); /* a fault must not leave the lock taken */

    pthread_mutex_lock(&table->settling->lock);
    bool settled = reading_for(layout_rules(&table->layout, column)->settled, doubt) ||
                   (!was_left_unsettled(table->settling, column, doubt) &&
                    look_for_reading(table, column, doubt));
    pthread_mutex_unlock(&table->settling->lock);
    report_switch(held);
    return settled;
}

void settle_like(struct table *table, size_t column, const struct table *model, size_t model_column)
{
    settle_as(table, column, layout_rules(&model->layout, model_column)->settled);
}

static bool settle_for_parser(void *table, size_t column, enum fault doubt)
{
    return settle_column(table, column, doubt);
}

static void note_for_parser(void *table, size_t column, unsigned clues)
{
    ((struct table *)table)->settling->met[column] |= clues;
}

void settling_start(struct table *table)
{
    bool has_pipes = lookahead_has_pipes(table);

    table->settling = allocate(1, sizeof *table->settling);
    pthread_mutex_init(&table->settling->lock, NULL);
    if (has_pipes)
        table->settling->met = allocate(MAX_COLUMNS + 1, sizeof *table->settling->met);
    table->layout.settler =
        (struct column_settler){settle_for_parser, has_pipes ? note_for_parser : NULL, table};
    if (table->settings->settled)
        read_settled(table, table->settings->settled);
}

void settling_free(struct table *table)
{
    struct settling *settling = table->settling;

    if (!settling)
        return;
    for (size_t i = 0; i < BUFFER_COUNT(&settling->rules, struct value_rules *); i++)
        free(BUFFER_ITEMS(&settling->rules, struct value_rules *)[i]);
    buffer_free(&settling->rules);
    buffer_free(&settling->unsettled);
    buffer_free(&table->output_marks);
    free(table->layout.column_rules);
    free(settling->met);
    free(settling);
    table->settling = NULL;
}

static bool is_time(const struct value_rules *rules, struct text value)
{
    struct scalar scalar;

    return !scalar_parse(&scalar, rules, value, SCALAR_EXPECTED) && scalar.kind == SCALAR_TIME;
}

/* The first value with a separator in it either shows the mark, or is a doubt to be settled. */
static bool find_first_mark(void *context, struct text value)
{
    struct doubt *doubt = context;
    struct number number;
    enum fault fault = number_parse(&number, &doubt->table->layout.rules, value, NUMBER_EXPECTED);

    if (fault == FAULT_NOT_NUMBER && is_time(&doubt->table->layout.rules, value))
        return false;
    doubt->kind = is_doubt(fault) ? fault : FAULT_NONE;
    doubt->clues = fault ? 0 : number.clues & (CLUE_POINT | CLUE_COMMA);
    return !doubt->kind && !doubt->clues;
}

void settle_output_mark(struct table *table, size_t column)
{
    struct doubt first = {table, column};

    if (table->layout.rules.decimal)
        return;
    size_t reach = table->layout.rules.point_may_group ? MARK_REACH_AMONG_SEMICOLONS : MARK_REACH;
    look_ahead(table, &(struct look){column, find_first_mark, &first, reach});
    if (first.kind && settle_column(table, column, first.kind))
        first.clues = layout_rules(&table->layout, column)->settled;
    while (table->output_marks.size <= column)
        buffer_add_byte(&table->output_marks, '.');
    table->output_marks.data[column] = first.clues & CLUE_COMMA ? ',' : '.';
}
