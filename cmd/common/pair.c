#include "common/pair.h"

#include "common/child.h"
#include "common/keylist.h"
#include "common/pipes.h"

#include <stdlib.h>
#include <unistd.h>

void pair_prepare(struct pair *pair)
{
    const struct settings *settings = pair->settings;

    if (settings->line.operands.count != 2)
        die("give two files, LEFT and RIGHT");
    if (settings->keys.count == 0)
        die("name the key columns with -k");
    pair->left.path = settings->inputs.items[0];
    pair->right.path = settings->inputs.items[1];
    if (is_stdin(pair->left.path) && is_stdin(pair->right.path))
        die("standard input is named twice");
    pair->left.keys = settings->keys;
    pair->right.keys = pair->right_keys.count
                           ? keylist_inherit_flags(&pair->right_keys, &settings->keys)
                           : settings->keys;
}

size_t pair_memory(const struct pair *pair)
{
    return pair->settings->memory / (pair->sort ? 8 : 2);
}

static void *prepare_input(void *context)
{
    struct side *side = context;

    side->prepare(side, &side->to_sort);
    sink_close(&side->to_sort);
    return NULL;
}

static void start_sort(const struct pair *pair, struct side *side)
{
    char *tool = sibling_path(pair->self, "csvxsort");
    char *memory = format_string("%zu", max_size(pair->settings->memory / 16 * 5, 1));
    struct words command = {0};
    int sorted[2], unsorted[2] = {INHERITED, INHERITED};

    words_add(&command, tool);
    options_forward(&pair->settings->line,
                    OPTIONS_FORMAT | OPTIONS_VALUES | OPTIONS_REJECTS | OPTIONS_TMPDIR |
                        OPTIONS_JOBS | OPTIONS_TALK | (side->prepare ? 0 : OPTIONS_ORIGINAL),
                    &command);
    words_add_options(&command, "-k", &side->keys);
    words_add(&command, "-S");
    words_add(&command, memory);
    words_add(&command, "--");
    words_add(&command, side->prepare ? "-" : side->path);
    make_pipe(sorted);
    if (side->prepare)
        make_pipe(unsorted);
    side->sort = child_start((struct launch){&command, NULL, unsorted[0], sorted[1]});
    side->pipe.fd = sorted[0];
    close(sorted[1]);
    if (side->prepare) {
        close(unsorted[0]);
        side->to_sort = sink_on_fd(unsorted[1], "the pipe to csvxsort");
        side->to_sort.reader_may_leave = true;
        pthread_detach(thread_start(prepare_input, side));
    }
    buffer_free(&command.storage);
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

static void open_side(const struct pair *pair, struct side *side)
{
    const char *name = source_name(side->path);

    side->settings = *pair->settings;
    side->settings.memory /= pair->sort ? 4 : 2;
    words_add(&side->paths, pair->sort ? format_string("%s (sorted)", name) : side->path);
    if (pair->sort) {
        side->settings.skip = 0;
        side->settings.encoding = NULL;
        side->pipe =
            (struct attachment){side->paths.items[0], side->pipe.fd, await_sort, side, NULL};
        source_attach(&side->pipe);
    }
    side->table = (struct table){&side->settings, &side->keys, .order_remedy = "give --sort, or "};
    side->feed = (struct feed){.stream = {&side->table, &side->paths}, .ordered = true};
    if (!feed_open(&side->feed))
        die("%s: the file is empty, without even a header, so its export has likely failed; make "
            "it again",
            name);
    side->table.layout.drop_unfilled = true;
}

static void check_keys_alike(struct pair *pair)
{
    const struct key_spec *left = &pair->left.table.layout.keys,
                          *right = &pair->right.table.layout.keys;

    if (left->count != right->count)
        die("-k has %zu columns, but --right-key has %zu; give as many", left->count, right->count);
    for (size_t i = 0; i < left->count; i++) {
        struct key_part a = left->parts[i], b = right->parts[i];
        if (a.type != b.type || a.folded != b.folded || a.descending != b.descending)
            die("key %zu has other flags in --right-key than in -k; give the same", i + 1);
        pair->may_be_spelled |= a.type == KEY_AUTO;
    }
}

void pair_open(struct pair *pair)
{
    pair->out = sink_on_output(pair->settings->output);
    rejects_open(pair->settings); /* before any thread might */
    if (pair->sort) {
        progress_stop(); /* the sorts show theirs */
        start_sort(pair, &pair->left);
        start_sort(pair, &pair->right);
    }
    if (!pair->sort)
        pipes_open_all(&pair->settings->inputs, pair->settings->tmpdir);
    open_side(pair, &pair->left);
    open_side(pair, &pair->right);
    check_keys_alike(pair);
}

void pair_close(struct pair *pair)
{
    rejects_close();
    sink_close(&pair->out);
    statistic("%" PRIu64 " rows on the left, %" PRIu64 " on the right", pair->left.feed.rows,
              pair->right.feed.rows);
    feed_close(&pair->left.feed);
    feed_close(&pair->right.feed);
}

static noreturn void refuse_spelling(struct side *side, size_t column, const char *other)
{
    const struct cursor *cursor = &side->feed.cursor;

    die("%s: %s in key column %s is spelled %s; give the key the flag n or t if they are the same, "
        "or s if not",
        FEED_WHERE(&side->feed),
        excerpt_of_field(cursor->batch, cursor_record(cursor), column).string,
        table_column_label(&side->table, column).string, other);
}

void pair_check_spelling(struct pair *pair, size_t shared)
{
    const struct cursor *right = &pair->right.feed.cursor;
    const struct key_spec *keys = &pair->left.table.layout.keys;
    const struct key_part *part =
        key_spelling_at(keys, cursor_key(&pair->left.feed.cursor), shared);

    if (!part)
        return;
    size_t column = pair->right.table.layout.keys.parts[part - keys->parts].column;
    refuse_spelling(
        &pair->left, part->column,
        format_string("%s at %s",
                      excerpt_of_field(right->batch, cursor_record(right), column).string,
                      FEED_WHERE(&pair->right.feed)));
}

void pair_check_new_spelling(struct pair *pair, struct side *side)
{
    const struct cursor *cursor = &side->feed.cursor;
    const struct side *other = side == &pair->left ? &pair->right : &pair->left;
    const struct key_part *part =
        key_spelling_at(&side->table.layout.keys, cursor_key(cursor), cursor->row->shared);

    if (part)
        refuse_spelling(
            side, part->column,
            format_string("another way in the record above, and in %s", source_name(other->path)));
}

void pair_add_extra_fields(const struct pair *pair, struct buffer *row, const struct fields *fields,
                           size_t from)
{
    if (fields->count <= from || fields_blank_from(fields, from))
        return;
    for (size_t column = from; column < fields->count; column++) {
        buffer_add_byte(row, pair->left.table.header.dialect.delimiter);
        pair_add_field(pair, row, fields, column);
    }
}
