/* Reaching the MariaDB or MySQL server that a target names. */
#ifndef CSVLOAD_MARIADB_CONNECT_H
#define CSVLOAD_MARIADB_CONNECT_H

#ifdef WITH_MARIADB
#include <mysql.h>

/* Connects a handle from mysql_init. Returns NULL, or what went wrong. */
const char *mariadb_connect_to(MYSQL *server, const char *target);
#endif

#endif
