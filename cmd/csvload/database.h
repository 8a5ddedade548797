/* What csvload needs of a database. Each back end fills in one struct backend. */
#ifndef CSVLOAD_DATABASE_H
#define CSVLOAD_DATABASE_H

#include "common/table.h"

struct backend;

/* A back end's own connection begins with this. */
struct connection {
    const struct backend *backend;
    struct buffer error; /* of the last failure, as a string */
    uint64_t changed;    /* rows, by the last statement */
    struct buffer names; /* the columns of the last query, and */
    struct buffer cells; /* its values row by row: strings, end to end */
};

/* Some records of a batch. */
struct shipment {
    const struct batch *batch;
    const struct row *first, *end;
    size_t columns;
    struct splitter *splitter;
    const char *into;    /* the table, quoted */
    const char *listing; /* the columns, quoted, in brackets */
};

struct backend {
    /* Dies on failure. */
    struct connection *(*connect)(const char *target, const struct settings *);
    void (*disconnect)(struct connection *);
    /* These two return false on failure. */
    bool (*execute)(struct connection *, const char *sql);
    bool (*send)(struct connection *, const struct shipment *);

    bool one_writer;
    bool ignores_case;                  /* in the names of tables */
    char quote;                         /* of identifiers */
    const char *begin;                  /* a transaction that will write */
    const char *before_hex, *after_hex; /* make a string of hex digits */
    const char *name_type, *text_type, *table_options;
    /* Around a name, these select a row if that table cannot roll back. NULL: all can. */
    const char *before_check, *after_check;
};

extern const struct backend sqlite_backend, postgresql_backend, mariadb_backend;

/* Dies if the target is of no known kind, or has a password. */
const struct backend *backend_for(const char *target);

/* For back ends. connection_fail returns false. */
bool connection_fail(struct connection *connection, const char *message);
void connection_add(struct buffer *strings, const char *string);
void connection_free(struct connection *connection);

/* Whether a field is empty and not quoted. */
INLINE bool is_null(const struct fields *fields, size_t column)
{
    return field_raw(fields, column).size == 0;
}

/*
 * Moves rows from the front of the shipment to out, until that has about size bytes, as the text
 * that both COPY and LOAD DATA read: tabs between fields, \N for NULL, and backslash escapes.
 */
void shipment_to_text(struct shipment *shipment, struct buffer *out, size_t size);

/* Runs a statement. sql_must dies if it fails. */
PRINTF(2) bool sql_try(struct connection *connection, const char *format, ...);
#define sql_must(connection, ...) (sql_try(connection, __VA_ARGS__) ? (void)0 : die_of(connection))
noreturn void die_of(const struct connection *connection);

/* For clearing up after a failure: it leaves that failure's message in place. */
bool sql_quietly(struct connection *connection, const char *sql);

/* Users' text as SQL. */
void add_identifier(struct buffer *out, const struct backend *backend, struct text name);
char *sql_string(const struct backend *backend, const char *text);

#endif
