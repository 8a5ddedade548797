#include "csvload/mariadb_connect.h"

#include "cli/options.h"
#include "csvload/tls_options.h"
#include "sys/report.h"

#ifdef WITH_MARIADB
#include <stdlib.h>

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

static bool is_local(const struct address *address)
{
    return !address->host || strcmp(address->host, "localhost") == 0;
}

/* The library takes "localhost" to mean the default socket, whatever the port. */
static bool needs_tcp(const struct address *address)
{
    return address->port && !address->socket;
}

/* A local socket is private already, so there TLS is used only on request. */
static void set_tls(MYSQL *server, const struct tls_options *tls, bool over_socket)
{
    static const enum mysql_option options[TLS_SETTINGS] = {
        [TLS_CA] = MYSQL_OPT_SSL_CA,           [TLS_CAPATH] = MYSQL_OPT_SSL_CAPATH,
        [TLS_CERT] = MYSQL_OPT_SSL_CERT,       [TLS_KEY] = MYSQL_OPT_SSL_KEY,
        [TLS_CIPHER] = MYSQL_OPT_SSL_CIPHER,   [TLS_CRL] = MYSQL_OPT_SSL_CRL,
        [TLS_CRLPATH] = MYSQL_OPT_SSL_CRLPATH, [TLS_VERSION] = MARIADB_OPT_TLS_VERSION,
    };

    if (tls->demand == TLS_NEVER || (tls->demand == TLS_IF_OFFERED && over_socket))
        return;
    for (size_t i = 0; i < TLS_SETTINGS; i++)
        if (tls->settings[i])
            mysql_options(server, options[i], tls->settings[i]);
    mysql_options(server, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &(my_bool){(my_bool)tls->verify});
    /* Despite its name, this goes on in the clear if the server has no TLS. */
    mysql_options(server, MYSQL_OPT_SSL_ENFORCE, &(my_bool){1});
}

/* An option file has the last word in the library, so the result is checked. */
static const char *check_route(MYSQL *server, const struct address *address,
                               const struct tls_options *tls)
{
    bool over_socket = strstr(mysql_get_host_info(server), "via UNIX socket") != NULL;

    if (needs_tcp(address) && over_socket)
        return "the target names a port, but an option file such as ~/.my.cnf says to use a "
               "socket; remove its protocol option";
    if (address->socket && is_local(address) && !over_socket)
        return "the target names a socket, but an option file such as ~/.my.cnf says to use TCP; "
               "remove its protocol option";
    if (tls->demand == TLS_REQUIRED && !mysql_get_ssl_cipher(server))
        return "an option file such as ~/.my.cnf asks for TLS, but the server has none; set it up "
               "there, or put skip-ssl in that file";
    return NULL;
}

const char *mariadb_connect_to(MYSQL *server, const char *target)
{
    char *text = format_string("%s", strstr(target, "://") + 3);
    struct address address = parse_address(text);
    struct tls_options tls = tls_options_read();
    /* With no host, an option file could name a far one. */
    const char *host = address.socket && !address.host ? "localhost" : address.host;

    mysql_options(server, MYSQL_READ_DEFAULT_GROUP, "client");
    if (needs_tcp(&address))
        mysql_options(server, MYSQL_OPT_PROTOCOL, &(unsigned){MYSQL_PROTOCOL_TCP});
    set_tls(server, &tls, host && is_local(&address) && !needs_tcp(&address));
    const char *error = !mysql_real_connect(server, host, address.user, NULL, address.database,
                                            address.port, address.socket, 0) ||
                                mysql_set_character_set(server, "utf8mb4")
                            ? mysql_error(server)
                            : check_route(server, &address, &tls);
    tls_options_free(&tls);
    free(text);
    return error;
}
#endif
