/* csvseek: index a sorted file, and print a range of its keys. */
#include "csvseek/seek.h"
#include "io/start.h"

static struct seek seek;
static bool indexing;

static const char *read_values(void *target, const char *argument)
{
    *(const char **)target = argument; /* an empty one is the empty key */
    return NULL;
}

static const struct option_spec options[] = {
    {0, "index", NULL, read_flag, &indexing, "check the order of FILE, and write FILE.idx", 0},
    {0, "from", "VALUES", read_values, &seek.from, "the first key to print, such as V7,2024-05-12",
     0},
    {0, "to", "VALUES", read_values, &seek.to, "the last key to print", 0},
    {0, "equal", "VALUES", read_words, &seek.equal, "print this key; may be repeated", 0},
    {0},
};

static const struct tool tool = {
    "csvseek",
    "usage: csvseek --index -k KEYS [OPTION...] FILE\n"
    "       csvseek [--from VALUES] [--to VALUES] [--equal VALUES] FILE\n"
    "Print a range of keys from a sorted CSV file, reading little else.",
    OPTIONS_KEY | OPTIONS_FILTER,
    options,
    .example = "csvseek --index -k id,time sorted.csv\n  csvseek --from V7,2024-05-12T12:00Z --to "
               "V7,2024-05-12T18:00Z sorted.csv",
};

static void check_options(const struct settings *settings)
{
    if (settings->line.operands.count != 1)
        die("give one file");
    if (!source_is_file(seek.path))
        die("%s: only a regular file has an index; save the records in one, and name it",
            source_name(seek.path));
    if (indexing && (seek.from || seek.to || seek.equal.count || settings->output))
        die("--index only writes %s; drop --from, --to, --equal and -o", seek.index_path);
    if (indexing && settings->keys.count == 0)
        die("name the columns that the file is sorted by with -k");
    if (!indexing && settings->rejects)
        die("--rejects goes with --index; a look-up passes over the records that it set aside");
    if (seek.equal.count && (seek.from || seek.to))
        die("give --equal, or --from and --to, not both");
}

int main(int argc, char **argv)
{
    seek.settings = tool_start(&tool, argc, argv);
    seek.path = seek.settings->inputs.items[0];
    seek.index_path = format_string("%s.idx", seek.path);
    seek.table = (struct table){seek.settings, &seek.settings->keys};
    check_options(seek.settings);
    if (indexing)
        make_index(&seek);
    else
        look_up(&seek);
    finish(STATUS_DONE);
}
