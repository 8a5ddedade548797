/* What all back ends share: statements, their results, and users' text as SQL. */
#include "csvload/database.h"

#include <stdarg.h>
#include <stdlib.h>

bool connection_fail(struct connection *connection, const char *message)
{
    connection->error.size = 0;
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

    connection->error = (struct buffer){0};
    bool done = sql_try(connection, "%s", sql);
    buffer_free(&connection->error);
    connection->error = error;
    return done;
}

void die_of(const struct connection *connection)
{
    die("the database says: %s; mend that and run the same command again, which loads only what is "
        "missing",
        connection->error.data);
}

void add_identifier(struct buffer *out, const struct backend *backend, struct text name)
{
    buffer_add_byte(out, backend->quote);
    for (size_t at = 0; at < name.size; at++) {
        if (name.data[at] == backend->quote)
            buffer_add_byte(out, backend->quote);
        buffer_add_byte(out, name.data[at]);
    }
    buffer_format(out, "%c", backend->quote);
}

char *sql_string(const struct backend *backend, const char *text)
{
    struct buffer string = {0};

    buffer_format(&string, "%s", backend->before_hex);
    for (; *text; text++)
        buffer_format(&string, "%02x", (unsigned char)*text);
    buffer_format(&string, "%s", backend->after_hex);
    return string.data;
}
