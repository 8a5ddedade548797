#include "csvload/destination.h"

#include "csvload/columns.h"

#include <stdlib.h>

bool create_table(struct connection *connection, const char *table, const char *columns)
{
    for (int tries = 0; tries < 2; tries++)
        if (sql_try(connection, "CREATE TABLE IF NOT EXISTS %s (%s) %s", table, columns,
                    connection->backend->table_options))
            return true;
    return false;
}

void refuse_without_transactions(struct connection *connection, const char *schema,
                                 const char *name)
{
    struct cells found = sql_ask(connection, connection->backend->catalog.without_transactions,
                                 (struct sql_arguments){{schema, name}});

    if (cells_left(&found))
        die("the table %s has no transactions, so a failure could leave part of a piece in it; "
            "load an ordinary table (in MariaDB and MySQL, an InnoDB one)",
            QUOTED(text_of(cells_next(&found))));
    cells_free(&found);
}

bool destination_is_empty(const struct destination *destination, struct connection *connection)
{
    sql_must(connection, "SELECT 1 FROM %s LIMIT 1", destination->into);
    if (connection->cells.size)
        return false;
    struct cells hidden =
        sql_ask(connection, connection->backend->catalog.hides_rows,
                (struct sql_arguments){{destination->schema_string, destination->name_string}});
    bool empty = !cells_left(&hidden);
    cells_free(&hidden);
    return empty;
}

/* The server's spelling of --schema, in new memory; NULL without that option. */
static char *find_schema(const struct load *load, struct connection *connection)
{
    if (!load->schema)
        return NULL;
    check_name(load->backend, "schema", text_of(load->schema));
    char *string = sql_string(load->backend, load->schema);
    struct cells found =
        sql_ask(connection, load->backend->catalog.find_schema, (struct sql_arguments){{string}});
    if (!cells_left(&found))
        die("the database has no schema %s; create it, or check --schema",
            QUOTED(text_of(load->schema)));
    free(string);
    return found.strings.data;
}

/* Returns whether there is such a table. */
static bool find_table(struct load *load, struct connection *connection, const char *schema,
                       const char *name, bool exact)
{
    const struct backend *backend = load->backend;
    char *schema_string = sql_string(backend, schema), *name_string = sql_string(backend, name);
    struct cells found =
        sql_ask(connection, backend->catalog.find_table,
                (struct sql_arguments){{schema_string, name_string, exact ? "1 = 1" : "1 = 0"}});
    bool exists = cells_left(&found);
    const char *its_schema = cells_next(&found), *its_name = cells_next(&found);

    if (cells_left(&found))
        die("several tables are called %s but for case; spell --table as one of them, such as %s",
            QUOTED(text_of(name)), QUOTED(text_of(its_name)));
    if (exists)
        load->destination =
            (struct destination){format_string("%s", its_schema), format_string("%s", its_name),
                                 sql_string(backend, its_schema), sql_string(backend, its_name),
                                 sql_table(backend, its_schema, its_name)};
    cells_free(&found);
    free(schema_string);
    free(name_string);
    return exists;
}

/* The name within double quotes as SQL writes them, in new memory; NULL if it is not so written. */
static char *unquoted(const char *name)
{
    struct buffer inner = {0};

    if (*name++ != '"')
        return NULL;
    for (; *name && (name[0] != '"' || name[1] == '"'); name += 1 + (*name == '"'))
        buffer_add_byte(&inner, *name);
    if (inner.size && strcmp(name, "\"") == 0)
        return buffer_string(&inner);
    buffer_free(&inner);
    return NULL;
}

static void create_from_header(struct load *load, struct connection *connection, const char *schema,
                               const char *name)
{
    char *columns = columns_define(load), *table = sql_table(load->backend, schema, name);

    if (!create_table(connection, table, columns))
        die_of(connection);
    free(columns);
    free(table);
}

static void find_or_create(struct load *load, struct connection *connection, const char *schema)
{
    char *inner = unquoted(load->name);
    const char *name = inner ? inner : load->name;

    check_name(load->backend, "table", text_of(name));
    /* A table's own name may have the quotes in it. */
    if (!find_table(load, connection, schema, load->name, false) &&
        !(inner && find_table(load, connection, schema, inner, true))) {
        if (!inner && strchr(name, '.'))
            die("there is no table %s; name a schema with --schema, or put the name in double "
                "quotes if the dot is part of it",
                QUOTED(text_of(name)));
        if (!load->create)
            die("there is no table %s; --create makes a table that is missing",
                QUOTED(text_of(name)));
        create_from_header(load, connection, schema, name);
        if (!find_table(load, connection, schema, name, true))
            die("the name %s belongs to something other than a table; give another",
                QUOTED(text_of(name)));
    }
    free(inner);
}

void destination_open(struct load *load, struct connection *connection)
{
    char *schema = find_schema(load, connection);

    find_or_create(load, connection, schema);
    free(schema);
    /* This comes first, since a query of a foreign table would go to a far server. */
    refuse_without_transactions(connection, load->destination.schema_string,
                                load->destination.name_string);
    columns_match(load, connection);
}
