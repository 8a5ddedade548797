/*
 * work/ holds one batch at a time, so after a crash it is the very batch that was running, and
 * runs again under the same name. Once the command has ended, its outcome is written down before
 * any file moves on: a crash then repeats nothing.
 */
#include "csvwatch/watch.h"

#include "common/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_STEM = 200 };

/* The lock file holds the outcome, as one of these, while files are moving on. */
static const char *const outcomes[] = {"done", "failed"};
static int lock_file;

struct words list_directory(const char *path)
{
    DIR *directory = opendir(path);
    struct words names = {0};

    if (!directory)
        die_errno("%s", path);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (find_choice(".|..", entry->d_name) < 0)
            words_add(&names, format_string("%s", entry->d_name));
    closedir(directory);
    words_sort(&names);
    return names;
}

void free_listing(struct words *names)
{
    for (size_t i = 0; i < names->count; i++)
        free((char *)names->items[i]);
    buffer_free(&names->storage);
}

/* The name without its extension; a.csv.gz has two. */
static int stem_size(const char *name)
{
    const char *dot = strrchr(name, '.');

    if (!dot || dot == name)
        return (int)strlen(name);
    if (find_choice(".gz|.zst", dot) >= 0)
        for (const char *inner = dot - 1; inner > name && dot - inner <= 4; inner--)
            if (*inner == '.' && is_letter(inner[1]))
                return (int)(inner - name);
    return (int)(dot - name);
}

static bool is_used(const struct watch *watch, const char *folder, const char *name)
{
    char *path = format_string("%s/%s/%s", watch->directory, folder, name);
    struct stat status;
    bool used = lstat(path, &status) == 0;

    free(path);
    return used;
}

/*
 * Moves a file under the first of NAME.csv, NAME~2.csv and so on that is free. On the way in, the
 * name must be new to done/ and failed/ as well, so that no two batches get one name.
 */
static void move(const struct watch *watch, const char *from_folder, const char *name,
                 const char *folder)
{
    char *from = format_string("%s/%s/%s", watch->directory, from_folder, name);
    bool incoming = strcmp(folder, "work") == 0, moved = false;
    int stem = stem_size(name);

    for (uint64_t use = 1; !moved; use++) {
        char *new_name = use == 1 ? format_string("%s", name)
                                  : format_string("%.*s~%" PRIu64 "%s",
                                                  stem < LONGEST_STEM ? stem : LONGEST_STEM, name,
                                                  use, name + stem);
        char *to = format_string("%s/%s/%s", watch->directory, folder, new_name);
        if (!incoming ||
            !(is_used(watch, outcomes[0], new_name) || is_used(watch, outcomes[1], new_name))) {
            moved = rename_new(from, to) == 0 || (errno == ENOENT && access(from, F_OK) != 0);
            if (!moved && errno != EEXIST)
                die_errno("cannot move %s to %s", from, to);
        }
        free(new_name);
        free(to);
    }
    free(from);
}

/* They are made anew each time, since people clear done/ away. */
static char *folder_path(const struct watch *watch, const char *folder)
{
    char *path = format_string("%s/%s/", watch->directory, folder);

    make_parents(path);
    return path;
}

void batch_add(const struct watch *watch, const char *name)
{
    free(folder_path(watch, "work"));
    move(watch, ".", name, "work");
}

static void note_outcome(const char *outcome)
{
    size_t size = strlen(outcome);

    if (pwrite(lock_file, outcome, size, 0) != (ssize_t)size ||
        ftruncate(lock_file, (off_t)size) != 0 || fsync(lock_file) != 0)
        die_errno("cannot write " LOCK_NAME);
}

static void move_on(const struct watch *watch, const char *outcome)
{
    char *work = folder_path(watch, "work");
    struct words names = list_directory(work);

    free(folder_path(watch, outcome));
    for (size_t i = 0; i < names.count; i++)
        move(watch, "work", names.items[i], outcome);
    sync_directory_of(work);
    note_outcome("");
    free_listing(&names);
    free(work);
}

static int run_command(const struct watch *watch, const char *work, const struct words *names,
                       const char *variable)
{
    struct words command = {0}, paths = {0};
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

    for (size_t i = 0; i < names->count; i++)
        words_add(&paths, format_string("%s%s", work, names->items[i]));
    words_add_all(&command, &watch->command);
    words_add_all(&command, &paths);
    int status = child_wait(child_start(
        (struct launch){&command, &(struct words){&variable, 1, {0}}, nothing, INHERITED}));
    close(nothing);
    buffer_free(&command.storage);
    free_listing(&paths);
    /* If the signal was for the whole group, ours is on its way, and the batch has not failed. */
    if (status == 128 + SIGINT || status == 128 + SIGTERM || status == 128 + SIGHUP)
        nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    child_pass_on_broken_pipe(status);
    return status;
}

void batch_run(struct watch *watch)
{
    char *work = folder_path(watch, "work");
    struct words names = list_directory(work);

    if (names.count) {
        const char *first = names.items[0], *last = names.items[names.count - 1];
        char *variable =
            format_string("CSV_BATCH=%.*s-%.*s", stem_size(first), first, stem_size(last), last);
        sync_directory_of(work);
        int status = run_command(watch, work, &names, variable);
        note_outcome(outcomes[status != 0]);
        move_on(watch, outcomes[status != 0]);
        if (status)
            warn("the command failed with status %d on the batch %s; its files are in %s/failed",
                 status, strchr(variable, '=') + 1, watch->directory);
        else
            statistic("batch %s: %zu files", strchr(variable, '=') + 1, names.count);
        watch->failed |= status != 0;
        free(variable);
    }
    free_listing(&names);
    free(work);
}

void batches_start(struct watch *watch)
{
    char *path = format_string("%s/" LOCK_NAME, watch->directory), outcome[8] = "";

    lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock_file < 0)
        die_errno("%s", watch->directory);
    if (flock(lock_file, LOCK_EX | LOCK_NB) != 0)
        die("%s: %s", watch->directory,
            errno == EWOULDBLOCK ? "another csvwatch holds the lock; stop that one first"
                                 : strerror(errno));
    if (pread(lock_file, outcome, sizeof outcome - 1, 0) < 0)
        die_errno("%s", path);
    free(path);
    if (find_choice("done|failed", outcome) >= 0)
        move_on(watch, outcome);
    batch_run(watch);
}
