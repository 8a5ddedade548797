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
    if (PQstatus(postgresql->server) != CONNECTION_OK) {
        connection_fail(&postgresql->connection, PQerrorMessage(postgresql->server));
        die_of(&postgresql->connection);
    }
    sql_must(&postgresql->connection, "SET client_min_messages = error");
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

const struct backend postgresql_backend = {
    connect,
    disconnect,
    execute,
    send,
    .quote = '"',
    .begin = "BEGIN ISOLATION LEVEL READ COMMITTED",
    .before_hex = "convert_from(decode('",
    .after_hex = "', 'hex'), 'UTF8')",
    .name_type = "TEXT",
    .text_type = "TEXT",
    .table_options = "",
    .before_check = "SELECT 1 FROM pg_class WHERE relkind = 'f' AND oid = to_regclass(quote_ident(",
    .after_check = "))",
};
#endif
