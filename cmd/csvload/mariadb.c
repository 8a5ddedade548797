/* MariaDB and MySQL: LOAD DATA LOCAL, fed from memory. */
#include "csvload/database.h"

#ifdef WITH_MARIADB
#include <mysql.h>
#include <stdio.h>
#include <stdlib.h>

struct mariadb {
    struct connection connection;
    MYSQL *server;
    struct shipment rest;
    struct buffer text;
    size_t sent; /* of text */
};

/* mysql://USER@HOST:PORT/DATABASE?socket=PATH; all but the database may be left out. */
struct address {
    char *user, *host, *database, *socket;
    unsigned port;
};

/* Undoes percent-encoding in place. An empty part is NULL. */
static char *decoded(char *part)
{
    char *to = part;

    for (const char *from = part; from && *from; to++) {
        char hex[3] = "";
        if (*from == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2)
            memcpy(hex, from + 1, 2);
        *to = *hex ? (char)strtol(hex, NULL, 16) : *from;
        from += *hex ? 3 : 1;
    }
    if (to)
        *to = '\0';
    return to == part ? NULL : part;
}

/* Ends text at a separator that was found in it, and returns what follows. */
static char *cut_at(char *separator)
{
    if (separator)
        *separator++ = '\0';
    return separator;
}

static struct address parse_address(char *text)
{
    char *query = cut_at(strchr(text, '?')), *database = cut_at(strchr(text, '/'));
    char *after_user = cut_at(strrchr(text, '@')), *host = after_user ? after_user : text;
    char *after_brackets = *host == '[' ? cut_at(strchr(host++, ']')) : NULL;
    char *port = cut_at(strchr(after_brackets ? after_brackets : host, ':'));
    char *socket = query ? cut_at(strchr(query, '=')) : NULL;
    uint64_t number = 0;

    if ((query &&
         (!socket || strchr(socket, '&') || find_choice("socket|unix_socket", query) < 0)) ||
        (port && (read_positive(&number, port) || number > UINT16_MAX)))
        die("the target must look like mysql://USER@HOST:PORT/DATABASE or "
            "mysql://USER@/DATABASE?socket=PATH");
    return (struct address){after_user ? decoded(text) : NULL, decoded(host), decoded(database),
                            decoded(socket), (unsigned)number};
}

static bool execute(struct connection *connection, const char *sql)
{
    MYSQL *server = ((struct mariadb *)connection)->server;
    MYSQL_RES *result = mysql_query(server, sql) == 0 ? mysql_store_result(server) : NULL;

    if (mysql_errno(server))
        return connection_fail(connection, mysql_error(server));
    connection->changed = mysql_affected_rows(server);
    if (!result)
        return true;
    for (const MYSQL_FIELD *field; (field = mysql_fetch_field(result));)
        connection_add(&connection->names, field->name);
    for (MYSQL_ROW row; (row = mysql_fetch_row(result));)
        for (unsigned column = 0; column < mysql_num_fields(result); column++)
            connection_add(&connection->cells, row[column]);
    mysql_free_result(result);
    return true;
}

/* Whatever file the server asks for, it gets the shipment, and so can read none of ours. */
static int open_infile(void **state, const char *name, void *mariadb)
{
    (void)name;
    *state = mariadb;
    return 0;
}

static int read_infile(void *state, char *to, unsigned room)
{
    struct mariadb *mariadb = state;

    if (mariadb->sent == mariadb->text.size) {
        shipment_to_text(&mariadb->rest, &mariadb->text, 64 * KIB);
        mariadb->sent = 0;
    }
    size_t size = min_size(room, mariadb->text.size - mariadb->sent);
    memcpy(to, buffer_text(&mariadb->text).data + mariadb->sent, size);
    mariadb->sent += size;
    return (int)size;
}

static void close_infile(void *state)
{
    (void)state;
}

static int infile_error(void *state, char *message, unsigned room)
{
    (void)state;
    return snprintf(message, room, "the rows could not be sent");
}

static struct connection *connect(const char *target, const struct settings *settings)
{
    struct mariadb *mariadb = allocate(1, sizeof *mariadb);
    char *text = format_string("%s", strstr(target, "://") + 3);
    struct address address = parse_address(text);
    MYSQL *server = mariadb->server = mysql_init(NULL);

    (void)settings;
    if (!server)
        out_of_memory();
    mariadb->connection.backend = &mariadb_backend;
    mysql_options(server, MYSQL_READ_DEFAULT_GROUP, "client");
    mysql_options(server, MYSQL_OPT_LOCAL_INFILE, &(unsigned){1});
    mysql_set_local_infile_handler(server, open_infile, read_infile, close_infile, infile_error,
                                   mariadb);
    if (!mysql_real_connect(server, address.host, address.user, NULL, address.database,
                            address.port, address.socket, 0) ||
        mysql_set_character_set(server, "utf8mb4")) {
        connection_fail(&mariadb->connection, mysql_error(server));
        die_of(&mariadb->connection);
    }
    free(text);
    /* Another copy of the command may hold a piece for long. */
    sql_must(&mariadb->connection,
             "SET SESSION sql_notes = 0, innodb_lock_wait_timeout = 86400, autocommit = 1");
    return &mariadb->connection;
}

static void disconnect(struct connection *connection)
{
    mysql_close(((struct mariadb *)connection)->server);
    buffer_free(&((struct mariadb *)connection)->text);
    connection_free(connection);
}

/* With LOCAL, the server drops or alters a bad row and only warns, so a warning is a failure. */
static bool send(struct connection *connection, const struct shipment *shipment)
{
    struct mariadb *mariadb = (struct mariadb *)connection;

    mariadb->rest = *shipment;
    mariadb->sent = mariadb->text.size = 0;
    if (!sql_try(connection,
                 "LOAD DATA LOCAL INFILE 'csvload' INTO TABLE %s CHARACTER SET utf8mb4 "
                 "FIELDS TERMINATED BY X'09' ESCAPED BY X'5c' LINES TERMINATED BY X'0a' %s",
                 shipment->into, shipment->listing))
        return false;
    if (mysql_warning_count(mariadb->server) == 0)
        return true;
    if (!sql_try(connection, "SHOW WARNINGS LIMIT 1"))
        return false;
    const char *cell = connection->cells.size ? connection->cells.data : NULL;
    for (int skipped = 0; cell && skipped < 2; skipped++) /* its level and its code */
        cell += strlen(cell) + 1;
    return connection_fail(connection, cell ? cell : "a value would be changed");
}

const struct backend mariadb_backend = {
    connect,
    disconnect,
    execute,
    send,
    .quote = '`',
    .begin = "START TRANSACTION",
    .before_hex = "CONVERT(X'",
    .after_hex = "' USING utf8mb4)",
    .name_type = "VARBINARY(255)",
    .text_type = "LONGTEXT",
    .table_options = "ENGINE = InnoDB CHARACTER SET utf8mb4",
    .before_check = "SELECT 1 FROM information_schema.tables t LEFT JOIN "
                    "information_schema.engines e USING (engine) "
                    "WHERE COALESCE(e.transactions, 'NO') <> 'YES' AND table_schema = DATABASE() "
                    "AND BINARY table_name = ",
    .after_check = "",
};
#endif
