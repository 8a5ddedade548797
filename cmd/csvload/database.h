/* What csvload needs of a database. Each back end fills in one struct backend. */
#ifndef CSVLOAD_DATABASE_H
#define CSVLOAD_DATABASE_H

#include "csvload/plain.h"
#include "table/table.h"

struct backend;

/* A back end's own connection begins with this. */
struct connection {
    const struct backend *backend;
    struct buffer error; /* of the last failure, as a string */
    bool row_at_fault;   /* a row can cause that failure, unlike a full disk or a timeout */
    uint64_t changed;    /* rows, by the last statement or shipment */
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

    const struct filled_column *filled; /* NULL if all the columns are text */
    const struct value_rules *missing;  /* NULL without --na */
    /*
     * The values for the columns that are not text, as strings end to end, with "" for NULL. A
     * row's key is the offset of its first.
     */
    const char *plain;
};

/*
 * Questions to a database's catalog, for sql_fill. $1 is a schema and $2 the name of a table in it.
 * A query that is NULL has no rows.
 */
struct catalog {
    /* The schema that a user means by $1. */
    const char *find_schema;
    /* The schema and name of each table that a user may mean. $1 may be NULL. $3: case matters. */
    const char *find_table;
    /* The name and the type, in lower case, of each of the table's columns. */
    const char *column_types;
    /* The name of a table that cannot roll back and that rows for this table would reach. */
    const char *without_transactions;
    /* A row if the table may have rows that are hidden from this user. */
    const char *hides_rows;
    /* The schema and name for the table's ledger, if not beside it. $3 is the name to look for. */
    const char *ledger_elsewhere;

    /* For migrate.c. The schema of each ledger that may have rows of format 1 for the table. */
    const char *old_ledgers;
    /* The condition that selects those rows. $3 is the table's name in hex. */
    const char *old_rows;
    /* The other tables that such rows in schema $4 may mean: each, its ledger and its key there. */
    const char *namesakes;
};

enum folding { FOLDS_NOTHING, FOLDS_ASCII, FOLDS_UNICODE };

struct backend {
    /* Gives a connection even on failure, with its error set. */
    struct connection *(*connect)(const char *target, const struct settings *);
    void (*disconnect)(struct connection *);
    /* These three return false on failure. */
    bool (*execute)(struct connection *, const char *sql);
    bool (*send)(struct connection *, const struct shipment *);
    bool (*check_deferred)(struct connection *); /* the constraints that wait for COMMIT; or NULL */

    bool one_writer;
    bool key_has_schema;                /* the ledger knows a table by its schema too */
    enum folding column_folding;        /* which names of columns count as the same */
    size_t name_bytes, name_characters; /* the limit for a name; 0 for none */
    char quote;                         /* of identifiers */
    const char *begin;                  /* a transaction that will write */
    const char *before_hex, *after_hex; /* make a string of hex digits; NULL if quotes always do */
    const char *name_type, *text_type, *table_options;
    const char *exactly; /* a function whose results compare byte by byte, or "" if strings do */
    const char *count_writes; /* a query for the rows written so far, by triggers too; or NULL */
    const struct type_name *types;
    /* Appends the type for a column of numbers, dates or times. False if none keeps them whole. */
    bool (*add_type)(struct buffer *sql, const struct verdict *);
    const char *utc_suffix; /* for a time in a zoned column; or NULL */
    struct catalog catalog;
};

extern const struct backend sqlite_backend, postgresql_backend, mariadb_backend;

/* Dies if the target is of no known kind, or has a password. */
const struct backend *backend_for(const char *target);

/* Dies on failure. */
struct connection *connect_or_die(const struct backend *backend, const char *target,
                                  const struct settings *settings);

/* For back ends. connection_fail returns false. */
bool connection_fail(struct connection *connection, const char *message);
void connection_add(struct buffer *strings, const char *string);
void connection_free(struct connection *connection);

/* Where shipment_value starts in a row. */
INLINE const char *shipment_plain(const struct shipment *shipment, const struct row *row)
{
    return shipment->filled ? shipment->plain + row->key : NULL;
}

INLINE bool is_typed(const struct shipment *shipment, size_t column)
{
    return shipment->filled && shipment->filled[column].type.kind != KIND_TEXT;
}

/* Gives the padded value to send, or false for NULL. Call it for each of a row's columns in turn.
 */
INLINE bool shipment_value(const struct shipment *shipment, const struct fields *fields,
                           size_t column, const char **plain, struct text *value)
{
    if (*plain && is_typed(shipment, column)) {
        *value = text_of(*plain);
        *plain += value->size + 1;
        return value->size != 0;
    }
    if (field_raw(fields, column).size == 0)
        return false;
    *value = field_value(fields, column);
    return !shipment->missing || text_trim(*value).size == 0 ||
           !value_is_missing(shipment->missing, *value);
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

/* The values of a query, row by row, which outlast the next statement. NULL reads as "". */
struct cells {
    struct buffer strings;
    size_t at;
};

struct cells cells_take(struct connection *connection);
const char *cells_next(struct cells *cells);
uint64_t cells_next_number(struct cells *cells);
void cells_free(struct cells *cells);

INLINE bool cells_left(const struct cells *cells)
{
    return cells->at < cells->strings.size;
}

/* Puts pieces of SQL in the places of $1 to $4. The result is in new memory. */
struct sql_arguments {
    const char *items[4];
};
char *sql_fill(const char *pattern, struct sql_arguments arguments);

/* Runs a query of the catalog, and dies if it fails. */
struct cells sql_ask(struct connection *connection, const char *pattern,
                     struct sql_arguments arguments);

/* Users' text as SQL. The strings are in new memory; a NULL text or schema is allowed. */
void add_identifier(struct buffer *out, const struct backend *backend, struct text name);
char *sql_table(const struct backend *backend, const char *schema, const char *name);
char *sql_string(const struct backend *backend, const char *text);

/* Two hex digits for each byte, in new memory. */
char *hex_of(const char *text);

#endif
