/*
 * Checks the key bytes in the file given, tests/golden/keys.tsv by default. A line has flags, a
 * value and its key in hex, with tabs between; the lines of one set of flags stand in key order.
 */
#include "encoding.h"

static struct key_part part_of(const char *flags)
{
    struct key_spec spec = {0};
    char list[16];

    snprintf(list, sizeof list, *flags ? "1:%.8s" : "1", flags);
    CHECK(key_spec_add(&spec, (struct columns){NULL, 1}, list).status == LOOKUP_OK);
    struct key_part part = spec.parts[0];
    key_spec_free(&spec);
    return part;
}

static void check_line(char *line)
{
    static const struct value_rules rules = {.missing = DEFAULT_MISSING};
    static struct buffer key, hex;
    struct key_part part = part_of(strsep(&line, "\t"));
    const char *value = strsep(&line, "\t");

    CHECK(line);
    key.size = hex.size = 0;
    subjects[0] = text_of(value);
    CHECK(add_checked_key(&key, &rules, &part, subjects[0]) == FAULT_NONE);
    for (size_t at = 0; at < key.size; at++)
        snprintf(buffer_extend(&hex, 2), 3, "%02x", (unsigned char)key.data[at]);
    subjects[1] = buffer_text(&hex);
    CHECK(text_equal(subjects[1], (struct text){line, strcspn(line, "\n")}));
}

int main(int argc, char **argv)
{
    FILE *file = fopen(argc > 1 ? argv[1] : "tests/golden/keys.tsv", "r");
    char line[4096];

    CHECK(file);
    CHECK(fgets(line, sizeof line, file)); /* the header */
    while (fgets(line, sizeof line, file))
        check_line(line);
    CHECK(subjects[0].data);
    return fclose(file);
}
