#include "table/two_inputs.h"

#include "cli/budget.h"
#include "io/output.h"
#include "io/pipes.h"
#include "io/rejects.h"
#include "key/keylist.h"
#include "sys/child.h"
#include "table/line_counter.h"
#include "table/origin_log.h"
#include "table/piece.h"

#include <stdlib.h>
#include <unistd.h>

static void take_operands(struct pair *pair)
{
    const struct settings *settings = pair->settings;

    if (settings->line.operands.count != 2)
        die("give two files, LEFT and RIGHT");
    if (settings->keys.count == 0 && !pair->is_key)
        die("name the key columns with -k");
    pair->left.path = settings->inputs.items[0];
    pair->right.path = settings->inputs.items[1];
    if (is_stdin(pair->left.path) && is_stdin(pair->right.path))
        die("standard input is named twice");
    pair->left.keys = settings->keys;
    pair->right.keys = pair->right_keys.count ? pair->right_keys : settings->keys;
    pair->left.original = settings_of_side(settings, OPTIONS_LEFT);
    pair->right.original = settings_of_side(settings, OPTIONS_RIGHT);
    if (pair->left.original.no_header != pair->right.original.no_header)
        die("only one file has a header; name the other's columns with --%s-names instead",
            pair->left.original.no_header ? "left" : "right");
}

size_t pair_memory(const struct pair *pair)
{
    return budget_share(pair->settings->memory,
                        pair->sort ? SHARE_SORTED_PAIR_GROUP : SHARE_PAIR_GROUP);
}

/* Whether the keys can be known only from the headers. */
static bool derives_keys(const struct pair *pair)
{
    return pair->right_keys.count || pair->right_name || pair->ends_in_time;
}

static void rename_right_keys(struct pair *pair, const struct table *left)
{
    struct words *items = &pair->right_items;

    keylist_split(items, pair->is_key ? &pair->left.settled_keys : &pair->settings->keys,
                  table_columns(left));
    pair->right.keys = (struct words){0};
    for (size_t i = 0; i < items->count; i++) {
        const char *name = pair->right_name(left, left->layout.keys.parts[i].column);
        words_add(&pair->right.keys, name ? name : items->items[i]);
    }
}

static void inherit_flags(struct key_spec *right, const struct key_spec *left)
{
    for (size_t i = 0; i < min_size(left->count, right->count); i++) {
        size_t column = right->parts[i].column;
        if (key_flags_equal(&right->parts[i], &(struct key_part){0}))
            right->parts[i] = left->parts[i];
        right->parts[i].column = column;
    }
}

static void choose_keys(const struct pair *pair, struct table *left)
{
    struct key_spec *keys = &left->layout.keys;

    *keys = (struct key_spec){allocate(left->header.columns, sizeof *keys->parts)};
    for (size_t column = 0; column < left->header.columns; column++)
        if (pair->is_key(left, column))
            keys->parts[keys->count++] = (struct key_part){column};
    if (keys->count == 0)
        die("no column is left to match records by; name the key columns with -k");
}

/* Completes the flags of a side's keys, now that the table has its header. The left comes first. */
static void settle_keys(struct pair *pair, struct side *side, struct table *table,
                        const struct table *left)
{
    struct key_spec *keys = &table->layout.keys;

    if (table == left && pair->is_key)
        choose_keys(pair, table);
    struct key_part *last = &keys->parts[keys->count - 1];
    if (table != left && derives_keys(pair))
        inherit_flags(keys, &left->layout.keys);
    if (pair->ends_in_time && last->type == KEY_AUTO)
        last->type = KEY_TIME;
    words_add(&side->settled_keys, keylist_of(keys, table_columns(table)));
    if (table == left && pair->right_name && pair->right_keys.count == 0)
        rename_right_keys(pair, left);
}

static const struct words *keys_of(const struct side *side)
{
    return side->settled_keys.count ? &side->settled_keys : &side->keys;
}

static void open_feed(struct feed *feed, const struct side *side)
{
    if (!feed_open(feed))
        die("%s: the file is empty, without even a header, so its export has likely failed; make "
            "it again",
            source_name(side->path));
}

static void copy_records(struct side *side, struct sink *sort)
{
    struct cursor *cursor = &side->unsorted.cursor;
    struct line_counter lines = {0};

    table_write_piece_header(&side->unsorted_table, sort);
    while (cursor_next(cursor)) {
        sink_record(sort, cursor_record(cursor));
        origin_log_add(&side->origin_log, cursor_record(cursor),
                       line_counter_at(&lines, cursor->batch, cursor->row));
    }
}

/* A regular file is left for its sort to read again. Any other input must be relayed to it. */
static void read_unsorted_header(struct pair *pair, struct side *side)
{
    const struct settings *settings = pair->settings;
    bool read_again = !side->relay && source_is_file(side->path);

    side->unsorted_paths = (struct words){&side->path, 1, {0}};
    side->unsorted_table = (struct table){&side->original, &side->keys};
    side->unsorted = (struct feed){.stream = {&side->unsorted_table, &side->unsorted_paths}};
    if (read_again) /* the sort will give any notice about titles */
        report_as(program_name(), LOUDNESS_QUIET);
    open_feed(&side->unsorted, side);
    report_as(program_name(), settings->verbose ? LOUDNESS_VERBOSE
                              : settings->quiet ? LOUDNESS_QUIET
                                                : LOUDNESS_NORMAL);
    settle_keys(pair, side, &side->unsorted_table, &pair->left.unsorted_table);
    if (read_again)
        input_close(&side->unsorted.stream.input);
    else if (!side->relay)
        side->relay = copy_records;
}

static void *relay_input(void *context)
{
    struct side *side = context;

    side->relay(side, &side->to_sort);
    feed_close(&side->unsorted);
    sink_close(&side->origin_log);
    sink_close(&side->to_sort);
    return NULL;
}

/* What cannot be read again is logged on its way: by the relay, or else by the sort. */
static void keep_origins(const struct pair *pair, struct side *side, struct words *sort_command)
{
    side->origins =
        (struct origins){.path = side->path,
                         .settings = &side->original,
                         .keys = keys_of(side),
                         .memory = budget_share(pair->settings->memory, SHARE_SORTED_PAIR_REJECTS)};
    if (side->relay) {
        side->origin_log = origin_log_open(origins_create_log(&side->origins));
    } else if (!source_is_file(side->path)) {
        words_add(sort_command, "--origins");
        words_add(sort_command, origins_create_log(&side->origins));
    }
}

static void start_sort(const struct pair *pair, struct side *side)
{
    char *tool = sibling_path(pair->self, "csvxsort");
    char *memory = format_string(
        "%zu", max_size(budget_share(pair->settings->memory, SHARE_SORTED_PAIR_SORT), 1));
    struct words command = {0};
    int sorted[2], unsorted[2] = {INHERITED, INHERITED};

    words_add(&command, tool);
    options_forward(&side->original.line,
                    OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_REJECTS | OPTIONS_TMPDIR |
                        OPTIONS_JOBS | OPTIONS_TALK | (side->relay ? 0 : OPTIONS_ORIGINAL),
                    &command);
    words_add_options(&command, "-k", keys_of(side));
    words_add(&command, "--piece"); /* with -H, any record may come first */
    keep_origins(pair, side, &command);
    words_add(&command, "-S");
    words_add(&command, memory);
    words_add(&command, "--");
    words_add(&command, side->relay ? "-" : side->path);
    make_pipe(sorted);
    if (side->relay)
        make_pipe(unsorted);
    char *signed_as = format_string(SIGNATURE_VARIABLE "=%s", signature());
    char *which_side = format_string(SIDE_VARIABLE "=%s", side->original.side);
    struct words variables = {(const char *[]){signed_as, which_side, NULL}, 2};
    side->sort = child_start((struct launch){&command, &variables, unsorted[0], sorted[1]});
    side->pipe.fd = sorted[0];
    close(sorted[1]);
    if (side->relay) {
        close(unsorted[0]);
        side->to_sort = sink_on_fd(unsorted[1], "the pipe to csvxsort");
        side->to_sort.reader_may_leave = true;
        pthread_detach(thread_start(relay_input, side));
    }
    buffer_free(&command.storage);
    free(signed_as);
    free(which_side);
    free(memory);
    free(tool);
}

/* The end of a sort's output counts only if the sort succeeded. */
static void await_sort(void *context)
{
    struct side *side = context;
    int status = child_wait(side->sort);

    if (status)
        die("%s: the sort failed (status %d)", side->path, status);
}

static void open_side(struct pair *pair, struct side *side)
{
    const char *name = source_name(side->path);

    side->settings = pair->sort ? settings_for_copy(&side->original) : side->original;
    side->settings.memory =
        budget_share(pair->settings->memory, pair->sort ? SHARE_SORTED_PAIR_SIDE : SHARE_PAIR_SIDE);
    words_add(&side->paths, pair->sort ? format_string("%s (sorted)", name) : side->path);
    side->settings.inputs = side->paths;
    if (pair->sort) {
        side->pipe =
            (struct attachment){side->paths.items[0], side->pipe.fd, await_sort, side, NULL};
        source_attach(&side->pipe);
    }
    side->table = (struct table){&side->settings, keys_of(side), .sorted_by = &side->settled_keys,
                                 .order_remedy = "give --sort, or "};
    if (pair->sort)
        origins_attach(&side->origins, &side->table);
    side->feed = (struct feed){.stream = {&side->table, &side->paths}, .ordered = !pair->any_order};
    open_feed(&side->feed, side);
    if (side->settled_keys.count == 0)
        settle_keys(pair, side, &side->table, &pair->left.table);
    side->table.layout.drop_unfilled = true;
}

static void check_keys_alike(struct pair *pair, const struct key_spec *left,
                             const struct key_spec *right)
{
    if (left->count != right->count)
        die("-k has %zu columns, but --right-key has %zu; give as many", left->count, right->count);
    for (size_t i = 0; i < left->count; i++) {
        if (!key_flags_equal(&left->parts[i], &right->parts[i]))
            die("key %zu has other flags in --right-key than in -k; give the same", i + 1);
        bool converted = pair->ends_in_time && i + 1 == left->count;
        if (left->parts[i].type == KEY_TIME && !converted &&
            pair->left.original.epoch != pair->right.original.epoch)
            die("only an as-of join can compare epochs in two units; make them one unit first");
        pair->may_be_spelled |= left->parts[i].type == KEY_AUTO && !pair->is_key;
    }
}

/* A pipe whose header is read here must be relayed to its sort, which a mere check is not worth. */
static bool reads_headers_before_sort(const struct pair *pair)
{
    return derives_keys(pair) || pair->left.relay ||
           (pair->check_headers && source_is_file(pair->left.path) &&
            source_is_file(pair->right.path));
}

static void read_unsorted_headers(struct pair *pair)
{
    const struct table *left = &pair->left.unsorted_table, *right = &pair->right.unsorted_table;

    read_unsorted_header(pair, &pair->left);
    read_unsorted_header(pair, &pair->right);
    check_keys_alike(pair, &left->layout.keys, &right->layout.keys);
    if (pair->check_headers)
        pair->check_headers(left, right);
}

void pair_open(struct pair *pair)
{
    take_operands(pair);
    bool sorts_open_inputs = pair->sort && !reads_headers_before_sort(pair);

    pair->out = output_open(pair->settings);
    rejects_open(pair->settings); /* before any thread might */
    if (!sorts_open_inputs)
        pipes_open_all(&pair->settings->inputs, pair->settings->tmpdir);
    if (pair->sort) {
        progress_stop(); /* the sorts show theirs */
        if (!sorts_open_inputs)
            read_unsorted_headers(pair);
        start_sort(pair, &pair->left);
        start_sort(pair, &pair->right);
    }
    open_side(pair, &pair->left);
    open_side(pair, &pair->right);
    check_keys_alike(pair, &pair->left.table.layout.keys, &pair->right.table.layout.keys);
    pair->left.table.partner = &pair->right.table;
    pair->right.table.partner = &pair->left.table;
    pair->left.table.partnered_keys = pair->right.table.partnered_keys =
        pair->left.table.layout.keys.count;
}

void pair_close(struct pair *pair)
{
    origins_flush(&pair->left.origins);
    origins_flush(&pair->right.origins);
    output_finish(pair->settings, &pair->out);
    statistic("%" PRIu64 " rows on the left, %" PRIu64 " on the right", pair->left.feed.rows,
              pair->right.feed.rows);
    feed_close(&pair->left.feed);
    feed_close(&pair->right.feed);
}
