#include "csvload/tls_options.h"

#include "cli/options.h"
#include "sys/report.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST_INCLUDE = 10 };

#define GROUPS "client|client-server|client-mariadb|mysql|mariadb-client"
/* In the order of enum tls_setting. */
#define SETTINGS "ssl-ca|ssl-capath|ssl-cert|ssl-key|ssl-cipher|ssl-crl|ssl-crlpath|tls-version"

static char *trimmed(char *text)
{
    size_t size = strlen(text);

    while (size && isspace((unsigned char)text[size - 1]))
        text[--size] = '\0';
    return text + strspn(text, " \t");
}

/* Names and keywords are the same in any case, and with _ for -. */
static char *normalized(char *word)
{
    for (char *c = word; *c; c++)
        *c = (char)(*c == '_' ? '-' : tolower((unsigned char)*c));
    return trimmed(word);
}

/* Removes a prefix such as "loose-", and says whether it was there. */
static bool take_prefix(char **name, const char *prefix)
{
    bool found = strncmp(*name, prefix, strlen(prefix)) == 0;

    *name += found ? strlen(prefix) : 0;
    return found;
}

static bool is_on(char *value)
{
    return find_choice("0|off|false", normalized(value)) < 0;
}

/* MySQL's way to ask. A mode that we do not know is taken for a strict one. */
static void take_mode(struct tls_options *options, const char *mode)
{
    options->demand = strcmp(mode, "disabled") == 0    ? TLS_NEVER
                      : strcmp(mode, "preferred") == 0 ? TLS_IF_OFFERED
                                                       : TLS_REQUIRED;
    options->verify = find_choice("verify-ca|verify-identity", mode) >= 0;
}

static void take_option(struct tls_options *options, char *name, char *value)
{
    take_prefix(&name, "loose-");
    take_prefix(&name, "enable-");
    bool negated = take_prefix(&name, "skip-") || take_prefix(&name, "disable-");
    int setting = find_choice(SETTINGS, name);

    if (setting >= 0) {
        free(options->settings[setting]);
        options->settings[setting] = *value ? format_string("%s", value) : NULL;
        if (*value && setting != TLS_VERSION)
            options->demand = TLS_REQUIRED;
    } else if (find_choice("ssl|ssl-enforce", name) >= 0) {
        options->demand = !negated && is_on(value) ? TLS_REQUIRED : TLS_NEVER;
    } else if (strcmp(name, "ssl-verify-server-cert") == 0) {
        options->verify = !negated && is_on(value);
        if (options->verify)
            options->demand = TLS_REQUIRED;
    } else if (strcmp(name, "ssl-mode") == 0) {
        take_mode(options, normalized(value));
    }
}

/* NAME, NAME = VALUE or NAME = "VALUE", and perhaps a comment. */
static void take_line(struct tls_options *options, char *line)
{
    char *end = line + strcspn(line, "=#"), *value = *end == '=' ? end + 1 : end;

    *end = '\0';
    value = trimmed(value);
    const char closer[] = {(char)(*value == '"' || *value == '\'' ? *value++ : '#'), '\0'};
    value[strcspn(value, closer)] = '\0';
    take_option(options, normalized(line), trimmed(value));
}

static void read_file(struct tls_options *options, const char *directory, const char *name,
                      int depth);

static int is_option_file(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return extension && strcmp(extension, ".cnf") == 0;
}

static void read_directory(struct tls_options *options, const char *directory, int depth)
{
    struct dirent **entries = NULL;
    int count = scandir(directory, &entries, is_option_file, alphasort);

    for (int i = 0; i < count; i++) {
        read_file(options, directory, entries[i]->d_name, depth);
        free(entries[i]);
    }
    free(entries);
}

/* A file that cannot be opened is passed over, as the client does. */
static void read_file(struct tls_options *options, const char *directory, const char *name,
                      int depth)
{
    char *path = format_string("%s%s%s", directory, *directory ? "/" : "", name), *buffer = NULL;
    FILE *file = depth <= DEEPEST_INCLUDE ? fopen(path, "r") : NULL;
    bool in_group = false;

    for (size_t room = 0; file && getline(&buffer, &room, file) > 0;) {
        char *line = trimmed(buffer);
        if (take_prefix(&line, "!includedir")) {
            read_directory(options, trimmed(line), depth + 1);
        } else if (take_prefix(&line, "!include")) {
            read_file(options, "", trimmed(line), depth + 1);
        } else if (take_prefix(&line, "[")) {
            line[strcspn(line, "]")] = '\0';
            in_group = find_choice(GROUPS, normalized(line)) >= 0;
        } else if (in_group) {
            take_line(options, line);
        }
    }
    if (file)
        fclose(file);
    free(buffer);
    free(path);
}

struct tls_options tls_options_read(void)
{
    const char *server_home = getenv(getenv("MARIADB_HOME") ? "MARIADB_HOME" : "MYSQL_HOME");
    const char *home = getenv("HOME");
    struct tls_options options = {0};

    read_file(&options, "/etc", "my.cnf", 0);
    read_file(&options, "/etc/mysql", "my.cnf", 0);
    if (server_home)
        read_file(&options, server_home, "my.cnf", 0);
    if (home)
        read_file(&options, home, ".my.cnf", 0);
    return options;
}

void tls_options_free(struct tls_options *options)
{
    for (size_t i = 0; i < TLS_SETTINGS; i++)
        free(options->settings[i]);
}
