/*
 * What the option files of the mariadb client, such as ~/.my.cnf, say about TLS. The client library
 * reads the same files, but passes over "ssl", "ssl-mode" and the client's own groups.
 */
#ifndef CSVLOAD_TLS_OPTIONS_H
#define CSVLOAD_TLS_OPTIONS_H

#include <stdbool.h>

enum tls_demand { TLS_IF_OFFERED, TLS_NEVER, TLS_REQUIRED };

enum tls_setting {
    TLS_CA,
    TLS_CAPATH,
    TLS_CERT,
    TLS_KEY,
    TLS_CIPHER,
    TLS_CRL,
    TLS_CRLPATH,
    TLS_VERSION,
    TLS_SETTINGS
};

struct tls_options {
    enum tls_demand demand;
    bool verify;                  /* the server's certificate must name the host */
    char *settings[TLS_SETTINGS]; /* NULL if not given */
};

struct tls_options tls_options_read(void);
void tls_options_free(struct tls_options *options);

#endif
