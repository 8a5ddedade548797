/* Which back end a target names. */
#include "csvload/database.h"

#include <stdio.h>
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
