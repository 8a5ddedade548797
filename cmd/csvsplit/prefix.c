/* The names of pieces, and the checks before any is written. */
#include "csvsplit/split.h"

#include <dirent.h>
#include <stdlib.h>

char *numbered_piece(const char *prefix, uint64_t number)
{
    if (number >= (uint64_t)powers_of_ten[NUMBER_DIGITS])
        die("more than 999,999,999 pieces; make them larger");
    return format_string("%s%0*" PRIu64 ".csv", prefix, NUMBER_DIGITS, number);
}

/* rest is a file's name after the prefix. */
static bool is_piece(const char *rest, bool numbered)
{
    size_t size = strlen(rest), stem = size - min_size(size, strlen(".csv"));

    if (stem == 0 || strcmp(rest + stem, ".csv") != 0)
        return false;
    return !numbered || (stem == NUMBER_DIGITS && strspn(rest, "0123456789") == stem);
}

void claim_prefix(const char *prefix, bool numbered)
{
    struct text directory = directory_of(prefix);
    const char *start = prefix + directory.size;
    char *path = format_string("%.*s.", (int)directory.size, prefix);

    make_parents(prefix);
    DIR *listing = opendir(path);
    if (!listing)
        die_errno("%s", path);
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (strncmp(entry->d_name, start, strlen(start)) == 0 &&
            is_piece(entry->d_name + strlen(start), numbered))
            die("%.*s%s: the prefix has pieces already; remove them, or choose another with -p",
                (int)directory.size, prefix, entry->d_name);
    closedir(listing);
    free(path);
}

void need_regular_files(const struct settings *settings, const char *option)
{
    for (size_t i = 0; i < settings->inputs.count; i++) {
        const char *path = settings->inputs.items[i];
        if (strcmp(path, "-") == 0 || source_size(path) == PROGRESS_UNKNOWN)
            die("%s needs a regular file, given by name; save the input to one first", option);
    }
}
