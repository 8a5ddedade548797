/* What all back ends share: statements, their results, and users' text as SQL. */
#include "csvload/database.h"

#include <stdarg.h>
#include <stdlib.h>

struct connection *connect_or_die(const struct backend *backend, const char *target,
                                  const struct settings *settings)
{
    struct connection *connection = backend->connect(target, settings);

    if (connection->error.size)
        die("cannot connect to the database: %s", connection->error.data);
    return connection;
}

bool connection_fail(struct connection *connection, const char *message)
{
    connection->error.size = 0;
    connection->row_at_fault = false;
    buffer_format(&connection->error, "%.*s", (int)strcspn(message, "\n"), message);
    return false;
}

void connection_add(struct buffer *strings, const char *string)
{
    buffer_format(strings, "%s%c", string ? string : "", '\0');
}

void connection_free(struct connection *connection)
{
    buffer_free(&connection->error);
    buffer_free(&connection->names);
    buffer_free(&connection->cells);
    free(connection);
}

bool sql_try(struct connection *connection, const char *format, ...)
{
    struct buffer sql = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&sql, format, arguments);
    va_end(arguments);
    connection->names.size = connection->cells.size = connection->changed = 0;
    bool done = connection->backend->execute(connection, sql.data);
    buffer_free(&sql);
    return done;
}

bool sql_quietly(struct connection *connection, const char *sql)
{
    struct buffer error = connection->error;
    bool row_at_fault = connection->row_at_fault;

    connection->error = (struct buffer){0};
    bool done = sql_try(connection, "%s", sql);
    buffer_free(&connection->error);
    connection->error = error;
    connection->row_at_fault = row_at_fault;
    return done;
}

void die_of(const struct connection *connection)
{
    die("the database says: %s; mend that and run the same command again, which loads only what is "
        "missing",
        connection->error.data);
}

struct cells cells_take(struct connection *connection)
{
    struct cells cells = {connection->cells, 0};

    connection->cells = (struct buffer){0};
    return cells;
}

const char *cells_next(struct cells *cells)
{
    if (!cells_left(cells))
        return "";
    const char *cell = cells->strings.data + cells->at;
    cells->at += strlen(cell) + 1;
    return cell;
}

uint64_t cells_next_number(struct cells *cells)
{
    return strtoull(cells_next(cells), NULL, 10);
}

void cells_free(struct cells *cells)
{
    buffer_free(&cells->strings);
}

char *sql_fill(const char *pattern, struct sql_arguments arguments)
{
    struct buffer sql = {0};

    for (; *pattern; pattern++) {
        if (pattern[0] == '$' && pattern[1] >= '1' && pattern[1] <= '4')
            buffer_add(&sql, text_of(arguments.items[*++pattern - '1']));
        else
            buffer_add_byte(&sql, *pattern);
    }
    return buffer_string(&sql);
}

struct cells sql_ask(struct connection *connection, const char *pattern,
                     struct sql_arguments arguments)
{
    if (!pattern)
        return (struct cells){0};
    char *sql = sql_fill(pattern, arguments);
    sql_must(connection, "%s", sql);
    free(sql);
    return cells_take(connection);
}

static void add_quoted(struct buffer *out, char quote, struct text text)
{
    buffer_add_byte(out, quote);
    for (size_t at = 0; at < text.size; at++) {
        if (text.data[at] == quote)
            buffer_add_byte(out, quote);
        buffer_add_byte(out, text.data[at]);
    }
    buffer_format(out, "%c", quote);
}

void add_identifier(struct buffer *out, const struct backend *backend, struct text name)
{
    add_quoted(out, backend->quote, name);
}

char *sql_table(const struct backend *backend, const char *schema, const char *name)
{
    struct buffer table = {0};

    if (schema) {
        add_identifier(&table, backend, text_of(schema));
        buffer_add_byte(&table, '.');
    }
    add_identifier(&table, backend, text_of(name));
    return table.data;
}

char *hex_of(const char *text)
{
    struct buffer hex = {0};

    for (; *text; text++)
        buffer_format(&hex, "%02x", (unsigned char)*text);
    return buffer_string(&hex);
}

/* What a backslash means in quotes depends on the server's settings, so it goes as hex. */
char *sql_string(const struct backend *backend, const char *text)
{
    struct buffer string = {0};

    if (!text)
        return format_string("NULL");
    if (!backend->before_hex || !strchr(text, '\\')) {
        add_quoted(&string, '\'', text_of(text));
        return string.data;
    }
    char *hex = hex_of(text);
    buffer_format(&string, "%s%s%s", backend->before_hex, hex, backend->after_hex);
    free(hex);
    return string.data;
}
