#include "csvsplit/scatter.h"

#include "cli/budget.h"
#include "csvsplit/prefix.h"
#include "table/piece.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

/* Beyond this many pieces, the names are printed in no sorted order, which would take memory. */
enum { MOST_SORTED_NAMES = 30000 };

/* A piece that has this much is written alone, while its bytes are still in the cache. */
#define FULL_PIECE (256 * KIB)

struct piece {
    struct buffer records;
    char *name; /* after the prefix */
};

void scatter_start(struct scatter *scatter, bool numbered)
{
    const struct split *split = scatter->split;
    const char *prefix = split->request->prefix;
    char *directory = directory_path(prefix);

    claim_prefix(prefix, numbered);
    scatter->staging = temp_directory(directory, true);
    scatter->pieces.value_size = sizeof(struct piece);
    scatter->budget = budget_share(split->settings->memory, SHARE_SPLIT_PIECES);
    scatter->header = sink_in_memory();
    table_write_header(&split->table, &scatter->header);
    scatter->spill = spill_with(split->settings->tmpdir, MIB);
    scatter->names.spill = &scatter->spill;
    free(directory);
}

/*
 * A piece is staged under a hash of its name. Under the name itself, a file system that ignores
 * case would add the records of Ab to the file of aB.
 */
static char *staged_path(const struct scatter *scatter, const char *name)
{
    XXH128_hash_t hash = XXH3_128bits(name, strlen(name));

    return format_string("%s/%016" PRIx64 "%016" PRIx64, scatter->staging, hash.high64, hash.low64);
}

static void append(struct scatter *scatter, struct piece *piece)
{
    const char *name = piece->name;
    char *path = staged_path(scatter, name),
         *shown = format_string("%s%s", scatter->split->request->prefix, name);

    cleanup_lock();
    struct sink file = sink_on_fd(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), shown);
    bool is_new = file.fd < 0 && errno == ENOENT;
    if (is_new)
        file.fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file.fd < 0)
        die_errno("%s: cannot write", shown);
    cleanup_unlock();
    if (is_new) {
        sink_write(&file, buffer_text(&scatter->header.pending));
        spool_add_text(&scatter->names, (struct text){name, strlen(name) + 1});
        scatter->files++;
    }
    if (is_new || lseek(file.fd, 0, SEEK_END) == (off_t)scatter->header.pending.size)
        piece_preface(&scatter->split->table, buffer_text(&piece->records), &file.pending);
    sink_write(&file, buffer_text(&piece->records));
    sink_close(&file);
    piece->records.size = 0;
    free(shown);
    free(path);
}

static void append_all(struct scatter *scatter)
{
    for (size_t i = 0; i < scatter->pieces.count; i++) {
        struct piece *piece = keymap_value(&scatter->pieces, i);
        append(scatter, piece);
        buffer_free(&piece->records);
        free(piece->name);
    }
    keymap_free(&scatter->pieces);
    scatter->held = 0;
}

/* Makes sure that the padded key's piece exists. */
static struct buffer *scatter_piece(struct scatter *scatter, struct text key)
{
    if (UNLIKELY(scatter->held > scatter->budget))
        append_all(scatter);
    size_t known = scatter->pieces.count, number = keymap_add(&scatter->pieces, key);
    struct piece *piece = keymap_value(&scatter->pieces, number);
    if (number == known) {
        struct buffer name = {0};
        scatter->name(scatter->context, key, &name);
        buffer_format(&name, ".csv");
        piece->name = name.data;
        scatter->held += name.capacity + 2 * key.size + 4 * (size_t)PADDING;
    }
    return &piece->records;
}

void scatter_record(struct scatter *scatter, struct text key)
{
    struct buffer *records = scatter_piece(scatter, key);
    size_t capacity = records->capacity;

    buffer_add_record(records, cursor_record(&scatter->split->feed.cursor),
                      scatter->split->table.line_end);
    prefetch_for_writing(records->data + records->size + PADDING);
    scatter->held += records->capacity - capacity;
    if (UNLIKELY(records->size >= FULL_PIECE))
        append(scatter, (struct piece *)records);
}

/* Takes back the pieces that have their names, since the others will never get theirs. */
static void remove_named(void *context)
{
    const struct scatter *scatter = context;
    struct spool_reader reader = {.spool = &scatter->names};
    struct text name;

    for (uint64_t i = 0; i < scatter->named && spool_read_text(&reader, &name); i++) {
        char *path = format_string("%s%s", scatter->split->request->prefix, name.data);
        unlink(path);
        free(path);
    }
}

static noreturn void refuse_name(const char *path)
{
    if (errno == EEXIST)
        die("%s: the name is taken, perhaps by a piece whose name differs only in case or accents; "
            "give the key the flag i, or choose another place with -p",
            path);
    die_errno("%s: cannot create", path);
}

static void name_all_or_none(struct scatter *scatter, struct spool_reader *reader)
{
    struct text name;

    cleanup_lock();
    struct leftover *named = cleanup_list(NULL, 0);
    named->undo = remove_named;
    named->context = scatter;
    cleanup_unlock();
    while (spool_read_text(reader, &name)) {
        char *from = staged_path(scatter, name.data),
             *to = format_string("%s%s", scatter->split->request->prefix, name.data);
        cleanup_lock();
        if (rename_new(from, to) != 0)
            refuse_name(to);
        scatter->named++;
        cleanup_unlock();
        free(from);
        free(to);
    }
    temp_keep(named);
}

void scatter_finish(struct scatter *scatter)
{
    const char *prefix = scatter->split->request->prefix;
    struct spool_reader reader = {.spool = &scatter->names};
    struct words sorted = {0};
    struct text name;

    append_all(scatter);
    name_all_or_none(scatter, &reader);
    for (reader.offset = 0; spool_read_text(&reader, &name);) {
        words_add(&sorted, format_string("%s%s", prefix, name.data));
        if (scatter->files <= MOST_SORTED_NAMES && sorted.count < scatter->files)
            continue;
        words_sort(&sorted);
        for (size_t i = 0; i < sorted.count; i++) {
            print_name(sorted.items[i], scatter->split->settings->nul);
            free((char *)sorted.items[i]);
        }
        sorted.count = sorted.storage.size = 0;
    }
    buffer_free(&sorted.storage);
    buffer_free(&reader.window);
    buffer_free(&scatter->header.pending);
    spool_free(&scatter->names);
    spill_free(&scatter->spill);
}

/* The number must be padded. */
static struct text number_key(const uint64_t *number)
{
    return (struct text){(const char *)number, sizeof *number};
}

void scatter_numbered(struct scatter *scatter, uint64_t count)
{
    struct split *split = scatter->split;
    uint64_t number[PADDING / sizeof(uint64_t)] = {0};

    split->table.layout.extra_size = sizeof(uint64_t);
    scatter_start(scatter, count > 0);
    for (; *number < count; ++*number)
        scatter_piece(scatter, number_key(number));
    while (cursor_next(&split->feed.cursor))
        scatter_record(scatter, number_key(cursor_extra(&split->feed.cursor)));
    scatter_finish(scatter);
}

void ignore_direction(struct split *split)
{
    for (size_t i = 0; i < split->table.layout.keys.count; i++)
        split->table.layout.keys.parts[i].descending = false;
}
