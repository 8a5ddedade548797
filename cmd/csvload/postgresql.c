/* PostgreSQL: COPY. */
#include "csvload/database.h"

#ifdef WITH_POSTGRESQL
#include <libpq-fe.h>
#include <stdlib.h>

struct postgresql {
    struct connection connection;
    PGconn *server;
    struct buffer text;
};

/*
 * These classes of SQLSTATE are about the connection, the transaction, rights, resources or the
 * server. Triggers may make up classes of their own, so it is the others that are listed.
 */
static bool may_be_of_a_row(const char *state)
{
    if (!state)
        return false;
    const char class[] = {state[0], state[1], '\0'};
    return find_choice("08|0A|25|28|3D|3F|40|42|53|55|57|58|72|F0|HV|XX", class) < 0;
}

/* Clears the result. */
static bool take_result(struct postgresql *postgresql, PGresult *result)
{
    struct connection *connection = &postgresql->connection;
    ExecStatusType status = PQresultStatus(result);
    bool good = status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_IN;

    if (good) {
        for (int column = 0; column < PQnfields(result) && status == PGRES_TUPLES_OK; column++)
            connection_add(&connection->names, PQfname(result, column));
        for (int cell = 0; cell < PQntuples(result) * PQnfields(result); cell++)
            connection_add(&connection->cells,
                           PQgetvalue(result, cell / PQnfields(result), cell % PQnfields(result)));
        connection->changed = strtoull(PQcmdTuples(result), NULL, 10);
    } else {
        const char *message = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
        connection_fail(connection, message ? message : PQerrorMessage(postgresql->server));
        connection->row_at_fault = may_be_of_a_row(PQresultErrorField(result, PG_DIAG_SQLSTATE));
    }
    PQclear(result);
    return good;
}

static bool execute(struct connection *connection, const char *sql)
{
    struct postgresql *postgresql = (struct postgresql *)connection;
    return take_result(postgresql, PQexec(postgresql->server, sql));
}

static struct connection *connect(const char *target, const struct settings *settings)
{
    const char *const keywords[] = {"fallback_application_name", "dbname", "client_encoding", NULL};
    const char *const values[] = {"csvload", target, "UTF8", NULL};
    struct postgresql *postgresql = allocate(1, sizeof *postgresql);

    (void)settings;
    postgresql->connection.backend = &postgresql_backend;
    postgresql->server = PQconnectdbParams(keywords, values, 1);
    if (PQstatus(postgresql->server) != CONNECTION_OK)
        connection_fail(&postgresql->connection, PQerrorMessage(postgresql->server));
    else
        sql_try(&postgresql->connection, "SET client_min_messages = error");
    return &postgresql->connection;
}

static void disconnect(struct connection *connection)
{
    PQfinish(((struct postgresql *)connection)->server);
    buffer_free(&((struct postgresql *)connection)->text);
    connection_free(connection);
}

static bool send(struct connection *connection, const struct shipment *shipment)
{
    struct postgresql *postgresql = (struct postgresql *)connection;
    struct shipment rest = *shipment;
    bool sent = true;

    if (!sql_try(connection, "COPY %s %s FROM STDIN", shipment->into, shipment->listing))
        return false;
    while (sent && rest.first < rest.end) {
        shipment_to_text(&rest, &postgresql->text, 64 * KIB);
        sent = PQputCopyData(postgresql->server, postgresql->text.data,
                             (int)postgresql->text.size) == 1;
    }
    PQputCopyEnd(postgresql->server, sent ? NULL : "the rows could not be sent");
    bool good = take_result(postgresql, PQgetResult(postgresql->server));
    if (PQstatus(postgresql->server) == CONNECTION_OK)
        PQclear(PQgetResult(postgresql->server)); /* the NULL that ends the command */
    return good;
}

static bool check_deferred(struct connection *connection)
{
    return sql_try(connection, "SET CONSTRAINTS ALL IMMEDIATE");
}

static const struct type_name types[] = {
    {"*]", {KIND_TEXT}}, /* an array */
    {"smallint", {KIND_NUMBER, 0}},
    {"integer", {KIND_NUMBER, 0}},
    {"bigint", {KIND_NUMBER, 0}},
    {"numeric*", {KIND_NUMBER, ANY_SCALE}, SCALE_IS_SECOND},
    {"real", {KIND_NUMBER, ANY_SCALE, STORED_AS_FLOAT}},
    {"double precision", {KIND_NUMBER, ANY_SCALE, STORED_AS_DOUBLE}},
    {"date", {KIND_DATE}},
    {"timestamp* with time zone", {KIND_TIME, 6, .zoned = true}, SCALE_IS_FIRST},
    {"timestamp* without time zone", {KIND_TIME, 6}, SCALE_IS_FIRST},
    {"time* with time zone", {KIND_CLOCK, 6, .takes_others = true}, SCALE_IS_FIRST},
    {"time* without time zone", {KIND_CLOCK, 6}, SCALE_IS_FIRST},
    {"interval", {KIND_CLOCK, 6, .takes_others = true}},
    {"interval(*", {KIND_CLOCK, 6, .takes_others = true}, SCALE_IS_FIRST},
    {0},
};

static bool add_type(struct buffer *sql, const struct verdict *verdict)
{
    const struct shape *shape = &verdict->shape;
    const char *const names[] = {[KIND_INTEGER] = shape->beyond_int64 ? "NUMERIC" : "BIGINT",
                                 [KIND_NUMBER] = "NUMERIC",
                                 [KIND_DATE] = "DATE",
                                 [KIND_TIME] = shape->zoned ? "TIMESTAMPTZ" : "TIMESTAMP",
                                 [KIND_CLOCK] = shape->elapsed ? "INTERVAL" : "TIME"};

    if (verdict->kind != KIND_NUMBER && shape->fraction > 6)
        return false;
    buffer_add(sql, text_of(names[verdict->kind]));
    return true;
}

/* Anyone may read these catalogs, even about a schema that is closed to them. */
#define RELATIONS "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
#define TABLES RELATIONS " WHERE relkind IN ('r', 'p', 'v', 'f')"
#define THE_TABLE "(SELECT c.oid FROM " RELATIONS " WHERE nspname = $1 AND relname = $2)"
#define LEDGERS RELATIONS " WHERE relkind = 'r' AND relname = 'csvload_ledger'"
#define OF_FORMAT_1                                                                                \
    "EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'loaded' AND attnum = " \
    "7)"
/* A table that a stranger has named like a ledger is not to be believed. */
#define TRUSTED                                                                                    \
    "relpersistence <> 't' AND (pg_table_is_visible(c.oid) OR "                                    \
    "has_any_column_privilege(relowner, " THE_TABLE ", 'INSERT'))"

/* The exact name is best, then the name as SQL reads it without quotes, then any other case. */
static const char find_table[] =
    "SELECT nspname, relname FROM (SELECT nspname, relname, rank() OVER "
    "(ORDER BY relname::text = $2 DESC, relname::text = lower($2) DESC) FROM " TABLES
    " AND (relname::text = $2 OR NOT ($3) AND "
    "lower(relname::text COLLATE \"default\") = lower($2 COLLATE \"default\")) "
    "AND COALESCE(nspname = $1, pg_table_is_visible(c.oid))) found WHERE rank = 1";

/* A domain has its base's type. money is read by lc_monetary, so it counts only with a point. */
static const char column_types[] =
    "WITH RECURSIVE typed (name, type, modifier) AS (SELECT attname, atttypid, atttypmod "
    "FROM pg_attribute WHERE attrelid = " THE_TABLE " AND attnum > 0 AND NOT attisdropped "
    "UNION SELECT name, typbasetype, greatest(typtypmod, modifier) FROM typed JOIN pg_type t ON "
    "t.oid = type "
    "WHERE typtype = 'd') "
    "SELECT name, CASE WHEN type = 'money'::regtype AND 1.5::money::text ~ '1[.]50([^0]|$)' "
    "THEN 'numeric(19,2)' ELSE format_type(type, modifier) END FROM typed "
    "JOIN pg_type t ON t.oid = type WHERE typtype = 'b'";

static const char foreign_parts[] =
    "WITH RECURSIVE parts (oid) AS (" THE_TABLE " UNION SELECT inhrelid FROM pg_inherits, parts "
    "WHERE inhparent = parts.oid AND (SELECT relkind FROM pg_class WHERE oid = inhparent) = 'p') "
    "SELECT relname FROM pg_class JOIN parts USING (oid) WHERE relkind = 'f'";

/* A user who may not create the ledger in the table's schema makes one for this table alone. */
static const char ledger_elsewhere[] =
    "SELECT nspname, relname FROM (SELECT nspname::text, relname::text, c.oid FROM " RELATIONS
    " WHERE relkind = 'r' AND relname = $3 AND " TRUSTED
    " UNION ALL SELECT current_schema(), $3, NULL WHERE NOT has_schema_privilege($1, 'CREATE') "
    "AND has_schema_privilege(current_schema(), 'CREATE') "
    "AND NOT EXISTS (SELECT FROM " LEDGERS " AND nspname = $1)) places ORDER BY oid LIMIT 1";

/*
 * The rows of an old ledger in another schema are not ours if that schema has a table of the name,
 * unless the search path would have led from our schema, which had no ledger, to that one.
 */
static const char old_ledgers[] =
    "SELECT nspname FROM (SELECT nspname, c.oid FROM " LEDGERS " AND " OF_FORMAT_1
    " AND (nspname = $1 OR " TRUSTED ")) old WHERE nspname = $1 "
    "OR NOT EXISTS (SELECT FROM " TABLES " AND nspname = old.nspname AND relname = $2) "
    "OR old.nspname = ANY (current_schemas(false)) "
    "AND NOT EXISTS (SELECT FROM " LEDGERS " AND nspname = $1 AND " OF_FORMAT_1 ") "
    "ORDER BY nspname = $1 DESC, oid";

/* A schema that had a ledger of its own did not use another. */
static const char namesakes[] =
    "SELECT key, quote_ident(nspname) || '.csvload_ledger', key FROM (SELECT nspname, "
    "format('\"%s\".\"%s\"', replace(nspname, '\"', '\"\"'), replace(relname, '\"', '\"\"')) AS "
    "key "
    "FROM " TABLES " AND relname = $2 AND nspname <> $1 AND relpersistence <> 't') other "
    "WHERE nspname = $4 "
    "OR NOT EXISTS (SELECT FROM " LEDGERS " AND nspname = other.nspname AND " OF_FORMAT_1 ")";

const struct backend postgresql_backend = {
    connect,
    disconnect,
    execute,
    send,
    check_deferred,
    .key_has_schema = true,
    .name_bytes = 63,
    .quote = '"',
    .begin = "BEGIN ISOLATION LEVEL READ COMMITTED",
    .before_hex = "convert_from(decode('",
    .after_hex = "', 'hex'), 'UTF8')",
    .name_type = "TEXT",
    .text_type = "TEXT",
    .table_options = "",
    .exactly = "",
    .count_writes = "SELECT COALESCE(sum(n_tup_ins + n_tup_upd), 0) FROM pg_stat_xact_user_tables",
    .types = types,
    .add_type = add_type,
    .utc_suffix = "+00",
    .catalog.column_types = column_types,
    .catalog.find_schema = "SELECT nspname FROM pg_namespace WHERE nspname IN ($1, lower($1)) "
                           "ORDER BY nspname = $1 DESC LIMIT 1",
    .catalog.find_table = find_table,
    .catalog.without_transactions = foreign_parts,
    .catalog.hides_rows =
        "SELECT 1 FROM pg_class WHERE oid = " THE_TABLE " AND row_security_active(oid) "
        "AND (relkind <> 'r' OR pg_relation_size(oid) > 0)",
    .catalog.ledger_elsewhere = ledger_elsewhere,
    .catalog.old_ledgers = old_ledgers,
    /* The cast cuts a long name as the server did. */
    .catalog.old_rows = "table_name::name = $2",
    .catalog.namesakes = namesakes,
};
#endif
