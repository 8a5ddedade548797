#include "csvload/database.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#ifndef WITH_SQLITE
const struct backend sqlite_backend;
#endif
#ifndef WITH_POSTGRESQL
const struct backend postgresql_backend;
#endif
#ifndef WITH_MARIADB
const struct backend mariadb_backend;
#endif

static bool has_password(const char *address)
{
    const char *query = strchr(address, '?');
    /* A password may hold a bare / or ?, and the query an @. */
    size_t before_query = max_size(strcspn(address, "/"), strcspn(address, "?"));
    const char *colon = memchr(address, ':', before_query);

    if (colon && memchr(colon, '@', before_query - (size_t)(colon - address)))
        return true;
    for (; query; query = strchr(query + 1, '&'))
        if (strncasecmp(query + 1, "password=", 9) == 0 ||
            strncasecmp(query + 1, "sslpassword=", 12) == 0)
            return true;
    return false;
}

const struct backend *backend_for(const char *target)
{
    const char *address = strstr(target, "://");
    char scheme[16];

    snprintf(scheme, sizeof scheme, "%.*s", address ? (int)(address - target) : 0, target);
    int kind = address ? find_choice("postgresql|postgres|mysql|mariadb", scheme) : 0;
    if (kind < 0)
        die("the target must be a SQLite file, postgresql://... or mysql://...");
    if (address && has_password(address + 3))
        die("the target holds a password, which ps shows to everyone; put it in %s",
            kind < 2 ? "~/.pgpass or $PGPASSWORD" : "~/.my.cnf or $MYSQL_PWD");
    const struct backend *backend = !address   ? &sqlite_backend
                                    : kind < 2 ? &postgresql_backend
                                               : &mariadb_backend;
    if (!backend->connect)
        die("this csvload was built without %s; install its -dev package and build again",
            !address   ? "libsqlite3"
            : kind < 2 ? "libpq"
                       : "libmariadb");
    return backend;
}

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

static char *put_escaped(char *out, struct text value)
{
    static const char special[] = "\\\t\n\r", letters[] = "\\tnr";

    for (size_t at = 0; at < value.size; at++) {
        const char *found = value.data[at] ? strchr(special, value.data[at]) : NULL;
        if (found)
            *out++ = '\\';
        *out++ = *(found ? &letters[found - special] : &value.data[at]);
    }
    return out;
}

INLINE bool needs_escapes(struct text text)
{
    return text_has_between(text, '\t', '\r') || text_has_between(text, '\\', '\\');
}

void shipment_to_text(struct shipment *shipment, struct buffer *out, size_t size)
{
    for (out->size = 0; shipment->first < shipment->end && out->size < size; shipment->first++) {
        struct text record = row_record(shipment->batch, shipment->first);
        struct fields fields =
            fields_split(shipment->splitter, &shipment->batch->block.dialect, record);
        char *to = buffer_room(out, 2 * record.size + 3 * shipment->columns);
        bool plain = !needs_escapes(record);
        for (size_t column = 0; column < shipment->columns; column++) {
            if (is_null(&fields, column)) {
                *to++ = '\\';
                *to++ = 'N';
            } else {
                struct text value = field_value(&fields, column);
                to = plain || !needs_escapes(value) ? copy_padded(to, value)
                                                    : put_escaped(to, value);
            }
            *to++ = '\t';
        }
        to[-1] = '\n';
        buffer_end_at(out, to);
    }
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
