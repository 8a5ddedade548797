/* csvtape-args: parses a script's command line, and prints what it needs as shell variables. */
#include "csvtape-args/dsort.h"
#include "csvtape-args/xsort.h"
#include "io/rejects.h"
#include "sys/version.h"
#include "table/diagnose.h"
#include "table/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char *prefix = "";

static const struct option_spec options[] = {
    {0, "prefix", "TEXT", read_any_string, &prefix, "print TEXT before each column's name", 0},
    {0},
};

static bool has_control_byte(struct text name)
{
    for (size_t at = 0; at < name.size; at++)
        if ((unsigned char)name.data[at] < ' ')
            return true;
    return false;
}

/* For the shell's completion. */
static void print_columns(struct table *table)
{
    const struct settings *settings = table->settings;
    struct input input;

    if (settings->line.operands.count != 1)
        die("give one file");
    if (!input_open(&input, table, settings->line.operands.items[0]))
        return;
    for (size_t column = 0; column < table->header.columns; column++) {
        struct text name = header_name(&table->header, column);
        if (name.size && !has_control_byte(name))
            printf("%s%.*s\n", prefix, (int)name.size, name.data);
    }
    input_close(&input);
}

/* The small jobs that a shell cannot do by itself. Returns if argv names none of them. */
static void serve_script(int argc, char **argv)
{
    struct stat output;

    if (argc == 3 && strcmp(argv[1], "version") == 0) {
        printf(VERSION_FORMAT "\n", version_of(argv[2]));
    } else if (argc == 3 && strcmp(argv[1], "fingerprint") == 0) {
        char *fingerprint = dsort_fingerprint(argv[2]);
        puts(fingerprint);
        free(fingerprint);
    } else if (argc == 3 && strcmp(argv[1], "lock") == 0) {
        dsort_lock(argv[2]);
    } else if (argc == 2 && strcmp(argv[1], "failure-line") == 0) {
        if (fstat(STDOUT_FILENO, &output) == 0 && is_pipe(&output))
            fputs("\n" FAILURE_LINE, stdout);
    } else if (argc > 2 && strcmp(argv[1], "end-with-parent") == 0) {
        end_with_parent();
        execvp(argv[2], argv + 2);
        die_errno("cannot run %s", argv[2]);
    } else {
        return;
    }
    finish(STATUS_DONE);
}

int main(int argc, char **argv)
{
    static const struct tool self = {
        "csvtape-args",
        "usage: csvtape-args csvxsort|csvdsort [ARGUMENT...]\n"
        "       csvtape-args columns [OPTION...] FILE\n"
        "       csvtape-args version|fingerprint|lock FILE\n"
        "       csvtape-args failure-line | end-with-parent COMMAND...\n"
        "Serve csvtape's scripts, or list a file's columns for completion.",
        OPTIONS_FORMAT | OPTIONS_ORIGINAL,
        options,
        .example = "csvtape-args columns events.csv",
    };
    const struct tool *const tools[] = {&xsort, &dsort, &self};
    int job = argc < 2 ? -1 : find_choice("csvxsort|csvdsort|columns", argv[1]);

    serve_script(argc, argv);
    if (job < 0) {
        settings_parse(&self, argc, argv);
        die("give csvxsort, csvdsort or columns first");
    }
    const struct settings *settings = settings_parse(tools[job], argc - 1, argv + 1);
    if (tools[job] == &self) {
        print_columns(&(struct table){.settings = settings});
        finish(STATUS_DONE);
    }
    rejects_check(settings);
    puts("# assignments");
    if (tools[job] == &dsort)
        describe_dsort(settings, argv[0]);
    else
        describe_xsort(settings);
    finish(STATUS_DONE);
}
