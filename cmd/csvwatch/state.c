#include "csvwatch/state.h"

#include "csvwatch/folders.h"
#include "sys/fd.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAMES_FILE OWN_PREFIX "names"

/* The lock file holds a batch as one of these words, its name and its last file, each ended by a
 * NUL. */
static const char *const stage_words[] = {
    [STAGE_RUNNING] = "running", [STAGE_DONE] = "done", [STAGE_FAILED] = "failed"};

int open_own_file(const struct watch *watch, const char *name)
{
    char *path = format_string("%s/%s", watch->directory, name);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);

    if (fd < 0)
        die_errno("%s: cannot open %s", watch->directory, name);
    free(path);
    return fd;
}

/* The contents, with a NUL after them. */
static struct buffer read_whole(int fd, const char *name)
{
    struct buffer contents = {0};
    struct stat status;

    if (fstat(fd, &status) != 0)
        die_errno("%s", name);
    size_t size = (size_t)status.st_size;
    read_exactly(fd, name, buffer_room(&contents, size), size, 0);
    contents.size = size;
    buffer_string(&contents);
    return contents;
}

/* Makes text the end of the file, from an offset on, and waits for the disk. */
static void write_end(int fd, const char *name, struct text text, size_t offset)
{
    if (pwrite(fd, text.data, text.size, (off_t)offset) != (ssize_t)text.size ||
        ftruncate(fd, (off_t)(offset + text.size)) != 0 || fsync(fd) != 0)
        die_errno("cannot write %s", name);
}

/* A name that a crash has cut short lacks its NUL, and the next is written over it. */
static void read_names(struct watch *watch)
{
    watch->names_file = open_own_file(watch, NAMES_FILE);
    struct buffer names = read_whole(watch->names_file, NAMES_FILE);

    for (;;) {
        struct text name = text_of(names.data + watch->names_size);
        if (watch->names_size + name.size == names.size)
            break;
        keymap_add(&watch->used_names, name);
        watch->names_size += name.size + 1;
    }
    buffer_free(&names);
}

void state_open(struct watch *watch)
{
    watch->lock_file = open_own_file(watch, LOCK_NAME);
    if (flock(watch->lock_file, LOCK_EX | LOCK_NB) != 0)
        die("%s: %s", watch->directory,
            errno == EWOULDBLOCK ? "another csvwatch holds the lock; stop that one first"
                                 : strerror(errno));
    read_names(watch);
}

void check_directory(const struct watch *watch)
{
    char *path = format_string("%s/" LOCK_NAME, watch->directory);
    struct stat held, named;

    if (fstat(watch->lock_file, &held) != 0 || stat(path, &named) != 0 ||
        held.st_dev != named.st_dev || held.st_ino != named.st_ino)
        die("%s: the directory or its lock has been moved, replaced or removed; start csvwatch "
            "again",
            watch->directory);
    free(path);
}

/* Returns a copy of the field at *offset and moves past it, or NULL at the end. */
static char *take_field(const struct buffer *record, size_t *offset)
{
    if (*offset >= record->size)
        return NULL;
    char *field = format_string("%s", record->data + *offset);
    *offset += strlen(field) + 1;
    return field;
}

struct batch_state state_read(const struct watch *watch)
{
    struct buffer record = read_whole(watch->lock_file, LOCK_NAME);
    struct batch_state state = {STAGE_RUNNING};
    size_t offset = strlen(record.data) + 1;

    for (size_t stage = 0; stage < COUNT_OF(stage_words); stage++)
        if (strcmp(record.data, stage_words[stage]) == 0)
            state.stage = (enum stage)stage;
    state.name = take_field(&record, &offset);
    state.last_file = take_field(&record, &offset);
    buffer_free(&record);
    return state;
}

void state_write(const struct watch *watch, const struct batch_state *state)
{
    struct buffer record = {0};

    buffer_format(&record, "%s%c%s%c%s%c", stage_words[state->stage], '\0', state->name, '\0',
                  state->last_file, '\0');
    write_end(watch->lock_file, LOCK_NAME, buffer_text(&record), 0);
    buffer_free(&record);
}

void state_clear(const struct watch *watch)
{
    write_end(watch->lock_file, LOCK_NAME, text_of(""), 0);
}

char *unused_batch_name(const struct watch *watch, const char *first, const char *last)
{
    struct buffer name = {0};

    buffer_format(&name, "%.*s-%.*s", stem_size(first), first, stem_size(last), last);
    size_t plain_size = name.size;
    for (uint64_t use = 2; keymap_find(&watch->used_names, buffer_text(&name)) != NO_SUCH_KEY;
         use++) {
        name.size = plain_size;
        buffer_format(&name, "~%" PRIu64, use);
    }
    return buffer_string(&name);
}

void use_batch_name(struct watch *watch, const char *name)
{
    struct buffer padded = {0};

    buffer_set(&padded, text_of(name));
    keymap_add(&watch->used_names, buffer_text(&padded));
    write_end(watch->names_file, NAMES_FILE, (struct text){name, padded.size + 1},
              watch->names_size);
    watch->names_size += padded.size + 1;
    buffer_free(&padded);
}
