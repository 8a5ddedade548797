/* csvload: load a file into a database, in parallel, resumably. */
#include "csvload/destination.h"
#include "csvload/ledger.h"
#include "csvload/pieces.h"
#include "io/output.h"
#include "io/start.h"
#include "table/diagnose.h"

static struct load load = {.piece_size = 32 * MIB};

static const struct option_spec options[] = {
    {0, "table", "NAME", read_string, &load.name, "the table to load", 0},
    {0, "schema", "NAME", read_string, &load.schema, "the schema that it is in", 0},
    {0, "create", NULL, read_flag, &load.create, "make it if it is missing, with types that fit",
     0},
    {0, "all-text", NULL, read_flag, &load.all_text, "with --create, make every column text", 0},
    {'b', "bytes", "SIZE", read_size, &load.piece_size,
     "commit about SIZE bytes at a time (default 32M)", 0},
    {0},
};

static const struct tool tool = {
    "csvload",
    "usage: csvload --table NAME [--schema NAME] [--create [--all-text]] [OPTION...] TARGET FILE\n"
    "Load a CSV file exactly once. TARGET is a SQLite file, postgresql://... or mysql://...",
    OPTIONS_READING | OPTIONS_REJECTS | OPTIONS_RESOURCES | OPTIONS_TALK,
    options,
    .example = "csvload --table events --create events.db events.csv",
};

int main(int argc, char **argv)
{
    const struct settings *settings = load.settings = tool_start(&tool, argc, argv);
    const struct words *operands = &settings->line.operands;

    if (!load.name || operands->count < 1 || operands->count > 2)
        die("give --table NAME, a target and one file");
    if (load.all_text && !load.create)
        die("--all-text says how --create makes a table; give both, or neither");
    load.target = operands->items[0];
    load.path = operands->count == 2 ? operands->items[1] : "-";
    load.backend = backend_for(load.target);

    /* A pipe may take longer than the server lets a connection stand idle. */
    bool has_header = survey_file(&load), complete = true;
    struct connection *connection = connect_or_die(load.backend, load.target, settings);
    if (has_header)
        destination_open(&load, connection);
    if (PIECE_COUNT(&load)) {
        ledger_open(&load, connection);
        complete = load_pieces(&load, connection);
    }
    load.backend->disconnect(connection);
    output_finish(settings, NULL);
    finish(complete ? STATUS_DONE : STATUS_TROUBLE);
}
