/* The file of bounds: reading it and printing it. */
#include "csvsplit/bounds.h"

#include "csvsplit/sample.h"
#include "key/keylist.h"
#include "table/compose.h"
#include "table/piece.h"
#include "table/settle.h"

#include <stdlib.h>

const struct dialect bounds_dialect = {',', true, false, false};

/* Keys with the input's flags, on the columns of the file of bounds. */
static void take_key_columns(struct table *table, const struct table *input)
{
    const struct key_spec *wanted = &input->layout.keys;
    struct key_spec *keys = &table->layout.keys;

    *keys = (struct key_spec){allocate(wanted->count, sizeof *keys->parts), wanted->count, false};
    for (size_t i = 0; i < wanted->count; i++) {
        keys->parts[i] = wanted->parts[i];
        keys->parts[i].column = i;
        if (table->settings->no_header)
            continue;
        struct text name = header_name(&input->header, wanted->parts[i].column);
        if (i < table->header.columns && text_equal(name, header_name(&table->header, i)))
            continue;
        if (column_find((struct columns){&table->header, 0}, name, &keys->parts[i].column).status)
            die("%s: no column %s; the bounds need a header with the key columns, as "
                "--print-bounds writes it",
                table->first_name, QUOTED(name));
    }
}

/* Of the input's options, only -H and those about values apply to the bounds, or to advice on them.
 */
static struct settings settings_for_bounds(const struct settings *input)
{
    const struct given_option *given = BUFFER_ITEMS(&input->line.given, struct given_option);
    struct settings settings = {
        .no_header = input->no_header, .rules = input->rules, .memory = MIB, .jobs = 1};

    for (size_t i = 0; i < BUFFER_COUNT(&input->line.given, struct given_option); i++)
        if (given[i].spec->group == OPTIONS_VALUES || given[i].spec->letter == 'H')
            *BUFFER_PUSH(&settings.line.given, struct given_option) = given[i];
    return settings;
}

struct borrowed_columns {
    struct table *bounds, *input;
};

/* The bounds are a few of the input's values, and must be read as the input's columns are. */
static bool settle_as_input(void *context, size_t column, enum fault doubt)
{
    const struct borrowed_columns *tables = context;
    size_t key = 0;

    while (tables->bounds->layout.keys.parts[key].column != column)
        key++;
    size_t input_column = tables->input->layout.keys.parts[key].column;
    if (!settle_column(tables->input, input_column, doubt))
        return settle_column(tables->bounds, column, doubt);
    settle_like(tables->bounds, column, tables->input, input_column);
    return true;
}

static void read_bounds(struct bounds *bounds, struct split *split)
{
    struct settings settings = settings_for_bounds(split->settings);
    const char *path = split->request->bounds, *key_list = NULL;
    struct table table = {&settings, .sorted_by = &(struct words){&key_list, 1},
                          .no_comments = true};
    struct feed feed = {.stream = {&table, &(struct words){&path, 1}}, .ordered = true};
    struct borrowed_columns tables = {&table, &split->table};

    if (feed_open(&feed)) {
        table.layout.settler = (struct column_settler){settle_as_input, NULL, &tables};
        table.layout.rules = split->table.layout.rules;
        take_key_columns(&table, &split->table);
        key_list = keylist_of(&table.layout.keys, table_columns(&table));
    }
    while (cursor_next(&feed.cursor))
        keymap_add(&bounds->keys, cursor_key(&feed.cursor));
    feed_close(&feed);
    table_free(&table);
    free((char *)key_list);
    buffer_free(&settings.line.given);
}

void bounds_make(struct bounds *bounds, struct split *split)
{
    if (split->request->bounds)
        read_bounds(bounds, split);
    else
        bounds_sample(bounds, split);
}

size_t bounds_find(const struct bounds *bounds, struct text key)
{
    size_t first = 0;

    for (size_t count = bounds->keys.count + 1; count > 1; count -= count / 2)
        first +=
            key_compare(keymap_key(&bounds->keys, first + count / 2 - 1), key) <= 0 ? count / 2 : 0;
    return first;
}

/* With -H the first bound is the top of its file, where it could pass for a BOM or a sep= line. */
static void state_dialect(const struct bounds *bounds, struct split *split, struct buffer *out)
{
    const struct table table = {
        split->settings,
        .header = {bounds_dialect, text_of("\n"), .columns = split->table.layout.keys.count}};

    piece_preface(&table, buffer_text(&bounds->rows), out);
}

void print_bounds(struct split *split)
{
    struct bounds bounds = {0};
    const struct key_spec *keys = &split->table.layout.keys;
    struct sink *out = &split->out;

    bounds_sample(&bounds, split);
    for (size_t i = 0; i < keys->count && !split->settings->no_header; i++) {
        struct text name = header_name(&split->table.header, keys->parts[i].column);
        if (text_trim(name).size)
            add_column_name(&out->pending, &bounds_dialect, name, "");
        else
            field_quote(&out->pending, name);
        buffer_add_byte(&out->pending, i + 1 < keys->count ? ',' : '\n');
    }
    state_dialect(&bounds, split, &out->pending);
    sink_write(out, buffer_text(&bounds.rows));
    keymap_free(&bounds.keys);
    buffer_free(&bounds.rows);
}
