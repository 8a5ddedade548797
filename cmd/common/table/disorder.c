#include "table/disorder.h"

#include "table/whereabouts.h"

/* Inputs that are read end to end must be sorted together. Those of a merge need not be. */
static void add_inputs_to_sort(struct words *command, const struct table *table, const char *name)
{
    const struct settings *settings = table->settings;
    const struct command_line *line = &settings->line;
    bool together = settings->inputs.count > 1 && !table->merged, dashed = false;
    const struct words *files =
        together ? &line->operands : &(struct words){&name, name != stdin_name, {0}};

    if (together)
        options_forward(line, OPTIONS_LIST, command);
    for (size_t i = 0; i < files->count; i++)
        dashed |= files->items[i][0] == '-';
    if (dashed)
        words_add(command, "--");
    words_add_all(command, files);
}

/* The sort will have done what these options ask, so they must not be given again. */
static void name_original_options(struct buffer *advice, const struct command_line *line)
{
    const struct given_option *given = BUFFER_ITEMS(&line->given, struct given_option);

    for (size_t i = 0; i < BUFFER_COUNT(&line->given, struct given_option); i++)
        if (given[i].spec->group == OPTIONS_ORIGINAL)
            buffer_format(advice, "%s %s", advice->size ? " and" : ", and read the result without",
                          given[i].spelling);
}

void complain_of_disorder(const struct table *table, const struct batch *batch,
                          const struct row *row, enum status status)
{
    const struct settings *settings = table->settings;
    struct words command = {0};
    struct buffer without = {0};

    name_original_options(&without, &settings->line);
    words_add(&command, "csvxsort");
    words_add_options(&command, "-k", table->sorted_by ? table->sorted_by : table->keys);
    options_forward(&settings->line, OPTIONS_READING | OPTIONS_REJECTS, &command);
    add_inputs_to_sort(&command, table, batch->block.name);
    die_with(status, "%s: %s is out of order; %ssort the input first%s: %s",
             WHERE(place_in(batch, row->start)), QUOTED(row_record(batch, row)),
             table->order_remedy ? table->order_remedy : "",
             buffer_text(&without).size ? without.data : "", shell_line(&command));
}
