#include "csvsplit/prefix.h"

#include "sys/tempfile.h"
#include "value/decimal.h"

char *numbered_piece(const char *prefix, uint64_t number)
{
    if (number >= (uint64_t)powers_of_ten[NUMBER_DIGITS])
        die("more than 999,999,999 pieces; make them larger");
    return format_string("%s%0*" PRIu64 ".csv", prefix, NUMBER_DIGITS, number);
}

/* rest is a file's name after the prefix. */
static bool is_piece(const char *rest, const void *numbered)
{
    size_t size = strlen(rest), stem = size - min_size(size, strlen(".csv"));

    if (stem == 0 || strcmp(rest + stem, ".csv") != 0)
        return false;
    return !*(const bool *)numbered ||
           (stem == NUMBER_DIGITS && strspn(rest, "0123456789") == stem);
}

void claim_prefix(const char *prefix, bool numbered)
{
    make_parents(prefix);
    const char *piece = find_file(prefix, is_piece, &numbered);
    if (piece)
        die("%s: the prefix has pieces already; remove them, or choose another with -p", piece);
}
