#include "csvload/columns.h"

#include "csvload/study.h"
#include "key/fold.h"
#include "sys/utf8.h"
#include "table/find_header.h"

#include <stdlib.h>

void check_name(const struct backend *backend, const char *kind, struct text name)
{
    struct buffer padded = {0};
    size_t characters = 0;

    buffer_set(&padded, name);
    if (!is_utf8(buffer_text(&padded)))
        die("the %s name %s is not UTF-8; rename it, or give --encoding if it is in the file", kind,
            QUOTED(name));
    buffer_free(&padded);
    for (size_t at = 0; at < name.size; at++)
        characters += (name.data[at] & 0xc0) != 0x80;
    size_t limit = backend->name_bytes ? backend->name_bytes : backend->name_characters;
    if (limit && (backend->name_bytes ? name.size : characters) > limit)
        die("the %s name %s is too long for this database, which takes %zu %s; shorten it", kind,
            QUOTED(name), limit, backend->name_bytes ? "bytes" : "characters");
}

static void add_name(struct header *names, struct text name)
{
    buffer_add(&names->names, name);
    *BUFFER_PUSH(&names->name_ends, size_t) = names->names.size;
    names->columns++;
}

/* The form in which the database compares the names of columns. The result lies in scratch. */
static struct text folded(const struct backend *backend, const struct buffer *name,
                          struct buffer *scratch)
{
    if (backend->column_folding == FOLDS_UNICODE)
        return fold_case(scratch, buffer_text(name));
    buffer_set(scratch, buffer_text(name));
    for (size_t at = 0; at < scratch->size && backend->column_folding == FOLDS_ASCII; at++)
        scratch->data[at] = (char)(scratch->data[at] | (is_letter(scratch->data[at]) ? 0x20 : 0));
    return buffer_text(scratch);
}

/* How many of the first count names equal name. */
static size_t occurrences(const struct header *names, size_t count, struct text name)
{
    size_t found = 0;

    for (size_t column = 0; column < count; column++)
        found += text_equal(header_name(names, column), name);
    return found;
}

/* A column with no name is called after its number. */
static void given_name(const struct load *load, size_t column, struct buffer *name)
{
    name->size = 0;
    if (!load->settings->no_header)
        buffer_add(name, header_name(&load->table.header, column));
    if (name->size == 0)
        buffer_format(name, "column_%zu", column + 1);
}

/* A repeated name gets the next number that is free: a,a,a_2 become a, a_3 and a_2. */
static struct header file_columns(const struct load *load)
{
    size_t columns = load->table.header.columns;
    struct header names = {0}, taken = {0};
    struct buffer name = {0}, scratch = {0};

    for (size_t column = 0; column < columns; column++) {
        given_name(load, column, &name);
        add_name(&taken, folded(load->backend, &name, &scratch));
    }
    for (size_t column = 0; column < columns; column++) {
        size_t number = occurrences(&taken, column, header_name(&taken, column));
        given_name(load, column, &name);
        if (number) {
            size_t stem = name.size;
            do {
                name.size = stem;
                buffer_format(&name, "_%zu", ++number);
            } while (occurrences(&taken, taken.columns, folded(load->backend, &name, &scratch)));
            add_name(&taken, folded(load->backend, &name, &scratch));
        }
        add_name(&names, buffer_text(&name));
    }
    header_free(&taken);
    buffer_free(&name);
    buffer_free(&scratch);
    return names;
}

/* verdict is NULL under --all-text. */
static void add_column_type(struct buffer *list, const struct load *load, size_t column,
                            const struct verdict *verdict)
{
    if (verdict && verdict->kind != KIND_EMPTY && verdict->kind != KIND_TEXT) {
        if (load->backend->add_type(list, verdict))
            return;
        notice("column %s is made text, since no type of this database keeps all its digits",
               table_column_label(&load->table, column).string);
    }
    buffer_add(list, text_of(load->backend->text_type));
}

char *columns_define(struct load *load)
{
    struct header names = file_columns(load);
    struct buffer list = {0};

    for (size_t column = 0; column < names.columns; column++)
        check_name(load->backend, "column", header_name(&names, column));
    struct verdict *verdicts = load->all_text ? NULL : study_kinds(load);
    for (size_t column = 0; column < names.columns; column++) {
        buffer_format(&list, "%s", column ? ", " : "");
        add_identifier(&list, load->backend, header_name(&names, column));
        buffer_add_byte(&list, ' ');
        add_column_type(&list, load, column, verdicts ? &verdicts[column] : NULL);
    }
    header_free(&names);
    free(verdicts);
    return buffer_string(&list);
}

/* The table's columns in the form of a header, so that names match as they do everywhere. */
static struct header table_columns_of(const struct load *load, struct connection *connection)
{
    struct header header = {0};

    sql_must(connection, "SELECT * FROM %s LIMIT 0", load->destination.into);
    for (size_t at = 0; at < connection->names.size; at += strlen(connection->names.data + at) + 1)
        add_name(&header, text_of(connection->names.data + at));
    return header;
}

/* types holds the names and types of the table's columns. */
static struct filled_column filled_column_for(const struct load *load, struct cells types,
                                              struct text name)
{
    while (cells_left(&types) && !text_equal(text_of(cells_next(&types)), name))
        cells_next(&types);
    const char *type_name = cells_next(&types);
    struct filled_column column = {type_named(load->backend->types, type_name), type_name,
                                   load->table.layout.rules, load->settings->epoch};

    if (column.type.kind == KIND_DATE) /* a date is the same in every zone */
        column.rules.zone = NULL;
    return column;
}

static void settle_types(struct load *load, struct filled_column *columns)
{
    for (size_t column = 0; column < load->table.header.columns; column++)
        if (columns[column].type.kind != KIND_TEXT)
            load->destination.columns = columns;
    if (load->destination.columns)
        study_readings(load);
    else
        free(columns);
}

void columns_match(struct load *load, struct connection *connection)
{
    struct header file = file_columns(load), table = table_columns_of(load, connection);
    char *where = format_string("the table %s", QUOTED(text_of(load->name)));
    bool *filled = allocate(table.columns, sizeof *filled);
    struct destination *destination = &load->destination;
    struct buffer *listing = &destination->listing;
    struct filled_column *columns = allocate(file.columns, sizeof *columns);

    destination->types =
        sql_ask(connection, load->backend->catalog.column_types,
                (struct sql_arguments){{destination->schema_string, destination->name_string}});
    if (file.columns > table.columns && load->settings->no_header)
        die("%s has %zu columns, but the file has %zu", where, table.columns, file.columns);
    for (size_t column = 0; column < file.columns; column++) {
        size_t match = column;
        struct lookup lookup =
            load->settings->no_header
                ? (struct lookup){LOOKUP_OK, {0}}
                : column_find((struct columns){&table, 0}, header_name(&file, column), &match);
        if (lookup.status)
            refuse_column(where, (struct columns){&table, table.columns}, lookup);
        if (filled[match])
            die("%s: two columns are called %s; rename one", load->path,
                QUOTED(header_name(&table, match)));
        filled[match] = true;
        columns[column] = filled_column_for(load, destination->types, header_name(&table, match));
        buffer_format(listing, "%s", column ? ", " : "(");
        add_identifier(listing, load->backend, header_name(&table, match));
    }
    buffer_format(listing, ")");
    settle_types(load, columns);
    header_free(&file);
    header_free(&table);
    free(filled);
    free(where);
}
