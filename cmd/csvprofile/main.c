/* csvprofile: a first look at a file, with a row for each column. */
#include "csvprofile/profile.h"
#include "io/output.h"
#include "io/rejects.h"
#include "io/start.h"
#include "table/diagnose.h"

enum { MOST_LISTED = 20 };

static struct profile profile;
static uint64_t malformed;

static const struct option_spec options[] = {{0}};

static const struct tool tool = {
    "csvprofile",
    "usage: csvprofile [OPTION...] [FILE...]\n"
    "Describe each column of a CSV file, and list its malformed records.",
    OPTIONS_FILTER | OPTIONS_LIST,
    options,
    .example = "csvprofile events.csv",
};

static void list_malformed(void *context, struct place place, struct text reason,
                           struct text record)
{
    const struct settings *settings = profile.table.settings;

    (void)context;
    if (++malformed <= MOST_LISTED)
        warn("%s: %.*s", WHERE(place), (int)reason.size, reason.data);
    if (settings->rejects)
        rejects_add(settings->rejects_file, place, reason, record);
}

static const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static void describe_table(const struct table *table)
{
    const struct dialect *dialect = &table->header.dialect;
    const char *line_end = table->line_end.size == 2          ? "CRLF"
                           : table->line_end.bytes[0] == '\r' ? "CR"
                                                              : "LF";

    notice("%" PRIu64 " row%s, %zu column%s; delimiter %s, %s line ends%s%s", profile.rows,
           plural(profile.rows), profile.width, plural(profile.width),
           dialect->delimiter == '\t' ? "tab" : QUOTED(((struct text){&dialect->delimiter, 1})),
           line_end, table->preamble.bom ? ", a byte order mark" : "",
           table->preamble.separator ? ", a sep= line" : "");
}

int main(int argc, char **argv)
{
    const struct settings *settings = tool_start(&tool, argc, argv);
    struct sink out = output_open(settings);
    struct table *table = &profile.table;

    *table = (struct table){settings, .forgiving = true, .set_aside = list_malformed};
    profile.feed.stream = (struct stream){table, &settings->inputs};
    if (feed_open(&profile.feed)) {
        table->layout.keep_going = true;
        if (!settings->ragged) /* with -H too, since a further field would go unreported */
            table->layout.width = table->header.columns;
        profile_take(&profile, &out);
        describe_table(table);
    } else {
        notice("0 rows, and no header");
    }
    if (malformed)
        warn("%" PRIu64 " malformed record%s left out%s", malformed,
             malformed == 1 ? " is" : "s are",
             malformed > MOST_LISTED && !settings->rejects ? "; --rejects FILE lists them all"
                                                           : "");
    profile_print(&profile, &out);
    output_finish(settings, &out);
    finish(malformed ? STATUS_NO : STATUS_DONE);
}
