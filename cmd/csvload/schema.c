/* The table: creating it, and matching the file's columns to its own. */
#include "common/heading.h"
#include "csvload/load.h"

#include <stdlib.h>

void create_table(struct connection *connection, const char *name, const char *columns)
{
    for (int tries = 2; !sql_try(connection, "CREATE TABLE IF NOT EXISTS %s (%s) %s", name, columns,
                                 connection->backend->table_options);)
        if (--tries == 0)
            die_of(connection);
}

void refuse_without_transactions(struct connection *connection, const char *name)
{
    const struct backend *backend = connection->backend;

    if (!backend->before_check)
        return;
    char *string = sql_string(backend, name);
    sql_must(connection, "%s%s%s", backend->before_check, string, backend->after_check);
    free(string);
    if (connection->cells.size)
        die("the table %s has no transactions, so a failure could leave part of a piece in it; "
            "load an ordinary table (in MariaDB and MySQL, an InnoDB one)",
            QUOTED(text_of(name)));
}

/* A column with no name is called after its number. The result lies in scratch. */
static struct text column_name(const struct load *load, size_t column, struct buffer *scratch)
{
    scratch->size = 0;
    if (!load->settings->no_header)
        buffer_add(scratch, header_name(&load->table.header, column));
    if (scratch->size == 0)
        buffer_format(scratch, "column_%zu", column + 1);
    return buffer_text(scratch);
}

static void create_from_header(const struct load *load, struct connection *connection)
{
    struct buffer columns = {0}, name = {0};

    for (size_t column = 0; column < load->table.header.columns; column++) {
        buffer_format(&columns, "%s", column ? ", " : "");
        add_identifier(&columns, load->backend, column_name(load, column, &name));
        buffer_format(&columns, " %s", load->backend->text_type);
    }
    create_table(connection, load->into.data, columns.data);
    buffer_free(&columns);
    buffer_free(&name);
}

/* The table's columns in the form of a header, so that names match as they do everywhere. */
static struct header read_columns(const struct load *load, struct connection *connection)
{
    struct header header = {0};

    if (!sql_try(connection, "SELECT * FROM %s LIMIT 0", load->into.data))
        die("the database says: %s; --create makes a table that is missing",
            connection->error.data);
    for (size_t at = 0; at < connection->names.size; header.columns++) {
        struct text name = text_of(connection->names.data + at);
        buffer_add(&header.names, name);
        *BUFFER_PUSH(&header.name_ends, size_t) = header.names.size;
        at += name.size + 1;
    }
    return header;
}

static void list_columns(struct load *load, const struct header *table)
{
    char *where = format_string("the table %s", QUOTED(text_of(load->name)));
    bool *filled = allocate(table->columns, sizeof *filled);
    struct buffer name = {0};

    if (load->table.header.columns > table->columns && load->settings->no_header)
        die("%s has %zu columns, but the file has %zu", where, table->columns,
            load->table.header.columns);
    for (size_t column = 0; column < load->table.header.columns; column++) {
        size_t match = column;
        struct lookup lookup =
            load->settings->no_header
                ? (struct lookup){LOOKUP_OK, {0}}
                : column_find((struct columns){table, 0}, column_name(load, column, &name), &match);
        if (lookup.status)
            refuse_column(where, (struct columns){table, table->columns}, lookup);
        if (filled[match])
            die("%s: two columns are called %s; rename one", load->path,
                QUOTED(header_name(table, match)));
        filled[match] = true;
        buffer_format(&load->listing, "%s", column ? ", " : "(");
        add_identifier(&load->listing, load->backend, header_name(table, match));
    }
    buffer_format(&load->listing, ")");
    buffer_free(&name);
    free(filled);
    free(where);
}

void prepare_table(struct load *load, struct connection *connection)
{
    add_identifier(&load->into, load->backend, text_of(load->name));
    if (load->create)
        create_from_header(load, connection);
    refuse_without_transactions(connection, load->name); /* first: a query may go to a far server */
    struct header table = read_columns(load, connection);
    list_columns(load, &table);
    header_free(&table);
}
