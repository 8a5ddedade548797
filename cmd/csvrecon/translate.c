/* --translate: tables of codes. */
#include "cli/budget.h"
#include "csvrecon/recon.h"
#include "table/compose.h"
#include "table/line_counter.h"
#include "table/origin_log.h"
#include "table/piece.h"

#include <stdlib.h>

struct span {
    size_t start, size;
};

static void add_code(struct translation *translation, struct feed *feed,
                     const struct fields *fields)
{
    size_t known = translation->codes.count,
           code = keymap_add(&translation->codes, field_value(fields, 0));
    struct span *span = keymap_value(&translation->codes, code);
    struct text value = field_value(fields, 1);

    if (code == known) {
        *span = (struct span){translation->values.size, value.size};
        buffer_add(&translation->values, value);
    } else if (!text_equal(value,
                           (struct text){translation->values.data + span->start, span->size})) {
        die("%s: the code %s has another translation above; keep one", CURSOR_WHERE(&feed->cursor),
            QUOTED(field_value(fields, 0)));
    }
}

static void translation_free(struct translation *translation)
{
    if (!translation)
        return;
    keymap_free(&translation->codes);
    buffer_free(&translation->values);
    free(translation);
}

/* Loads a table into slot, in place of any that an earlier option put there. */
static void translation_load(struct translation **slot, const struct settings *settings,
                             const char *path)
{
    struct translation *translation = allocate(1, sizeof *translation);
    const struct settings own = {
        .no_header = settings->no_header, .rules = settings->rules, .memory = MIB, .jobs = 1};
    struct table table = {&own};
    struct feed feed = {.stream = {&table, &(struct words){&path, 1, {0}}}};
    struct splitter splitter = {0};

    translation->codes.value_size = sizeof(struct span);
    if (!feed_open(&feed) || table.header.columns != 2)
        die("%s: --translate needs a CSV file of two columns: each code, and what it becomes",
            path);
    table.layout.drop_unfilled = true;
    while (cursor_next(&feed.cursor)) {
        struct fields fields = cursor_fields(&feed.cursor, &splitter);
        add_code(translation, &feed, &fields);
        if (keymap_memory(&translation->codes) + translation->values.size >
            budget_share(settings->memory, SHARE_TRANSLATION))
            die("%s: the table does not fit in a quarter of -S; give a larger -S, or use csvmjoin",
                path);
    }
    feed_close(&feed);
    splitter_free(&splitter);
    table_free(&table);
    translation_free(*slot);
    *slot = translation;
}

struct text translate(const struct translation *translation, struct text code)
{
    size_t number = keymap_find(&translation->codes, code);

    if (number == NO_SUCH_KEY)
        return code;
    const struct span *span = keymap_value(&translation->codes, number);
    return (struct text){translation->values.data + span->start, span->size};
}

void apply_translations(struct recon *recon)
{
    const struct table *left = &recon->pair.left.table;

    for (size_t i = 0, column; i < recon->translations.count && !recon->pair.sort; i++) {
        const char *path =
            read_assignment(left, "--translate", recon->translations.items[i], &column);
        for (size_t key = 0; key < left->layout.keys.count; key++)
            if (left->layout.keys.parts[key].column == column)
                die("translating the key column %s changes its order; give --sort",
                    table_column_label(left, column).string);
        translation_load(&recon->links[column].translation, &recon->pair.left.original, path);
    }
}

static void add_translated(struct buffer *row, const struct fields *fields,
                           const struct table *table, struct translation *const *translations)
{
    for (size_t column = 0; column < fields->count; column++) {
        const struct translation *translation =
            column < table->header.columns ? translations[column] : NULL;
        if (column)
            buffer_add_byte(row, table->header.dialect.delimiter);
        if (translation)
            field_encode(row, &table->header.dialect,
                         translate(translation, field_value(fields, column)));
        else
            buffer_add(row, field_raw(fields, column));
    }
}

struct translated_keys {
    struct translation *const *translations;
    struct key_spec keys;
};

/* Keys are checked before the sort, where their lines are still the file's own. */
static bool check_translated_keys(const void *context, struct parser *parser,
                                  const struct fields *fields, void *extra)
{
    const struct translated_keys *translated = context;

    (void)extra;
    for (size_t i = 0; i < translated->keys.count; i++) {
        const struct key_part *part = &translated->keys.parts[i];
        struct text value =
            translate(translated->translations[part->column], field_value(fields, part->column));
        parser->encoder.rules = &parser->layout->rules;
        parser->scratch.size = 0;
        bool good = key_append(&parser->encoder, &parser->scratch, part, value);
        /* Only the sort sees the translated column, which can settle a doubt. */
        if (!good && !is_doubt(parser->encoder.fault))
            return parser_fault(parser, fields, part->column, parser->encoder.fault);
    }
    return true;
}

/* Takes the keys that are translated out of the layout's own, and has them checked apart. */
static void set_keys_apart(struct translated_keys *translated, struct layout *layout)
{
    struct key_spec *keys = &layout->keys;

    translated->keys = (struct key_spec){allocate(keys->count, sizeof *keys->parts)};
    for (size_t i = keys->count; i--;) {
        if (translated->translations[keys->parts[i].column]) {
            translated->keys.parts[translated->keys.count++] = keys->parts[i];
            keys->parts[i] = keys->parts[--keys->count];
        }
    }
    layout->extract = check_translated_keys;
    layout->context = translated;
}

void write_translated(const struct recon *recon, struct side *left, struct sink *out)
{
    struct table *table = &left->unsorted_table;
    struct cursor *cursor = &left->unsorted.cursor;
    struct translation **translations = allocate(table->header.columns, sizeof(void *));
    struct translated_keys translated = {translations};
    struct line_counter lines = {0};
    struct splitter splitter = {0};

    for (size_t i = 0, column; i < recon->translations.count; i++) {
        const char *file =
            read_assignment(table, "--translate", recon->translations.items[i], &column);
        translation_load(&translations[column], table->settings, file);
    }
    set_keys_apart(&translated, &table->layout);
    table_write_piece_header(table, out);
    while (cursor_next(cursor)) {
        struct fields fields = cursor_fields(cursor, &splitter);
        size_t start = out->pending.size;
        add_translated(&out->pending, &fields, table, translations);
        origin_log_add(&left->origin_log, text_from(buffer_text(&out->pending), start),
                       line_counter_at(&lines, cursor->batch, cursor->row));
        sink_end_record(out);
    }
    splitter_free(&splitter);
    for (size_t column = 0; column < table->header.columns; column++)
        translation_free(translations[column]);
    free(translations);
    key_spec_free(&translated.keys);
}
