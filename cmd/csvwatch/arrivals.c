/*
 * Events only say where to look. Whether a file is complete is decided from the file itself, so a
 * lost event, a poll and a restart all come to the same thing: a scan of the directory.
 */
#include "csvwatch/arrivals.h"

#include "csvwatch/events.h"
#include "csvwatch/folders.h"
#include "csvwatch/state.h"
#include "sys/tempfile.h"
#include "sys/threads.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#define LEAST_PAUSE 0.2 /* between looks at a file that is held open */

enum state { ABSENT, SETTLING, COMPLETE };

struct version {
    ino_t inode;
    off_t size;
    struct timespec changed;
};

struct file {
    enum state state;
    struct version version;
    double time; /* when it will have settled, or when it became complete */
};

static struct file *file_named(struct watch *watch, const char *name)
{
    buffer_set(&watch->padded_name, (struct text){name, strlen(name) + 1});
    return keymap_value(&watch->files, keymap_add(&watch->files, buffer_text(&watch->padded_name)));
}

static bool read_version(const struct watch *watch, const char *name, struct version *version)
{
    char *path = format_string("%s/%s", watch->directory, name);
    struct stat status;
    bool found = stat(path, &status) == 0 && S_ISREG(status.st_mode);

    free(path);
    if (found)
        *version = (struct version){status.st_ino, status.st_size, status.st_ctim};
    return found;
}

static bool same_version(struct version a, struct version b)
{
    return a.inode == b.inode && a.size == b.size && a.changed.tv_sec == b.changed.tv_sec &&
           a.changed.tv_nsec == b.changed.tv_nsec;
}

/* The kernel grants no read lease on a file that is open for writing. */
static bool has_writer(const struct watch *watch, const char *name)
{
    bool held = false;
#ifdef __linux__
    char *path = format_string("%s/%s", watch->directory, name);
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct statfs system;

    /* Network file systems refuse leases for reasons of their own. */
    if (fd >= 0 && fstatfs(fd, &system) == 0 && system.f_type != NFS_SUPER_MAGIC &&
        system.f_type != SMB2_SUPER_MAGIC && system.f_type != CIFS_SUPER_MAGIC) {
        fcntl(fd, F_SETSIG, SIGURG); /* harmless, should a writer come just now */
        held = fcntl(fd, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    }
    if (fd >= 0)
        close(fd);
    free(path);
#else
    (void)watch, (void)name;
#endif
    return held;
}

/* A network mount's clock may be another than ours, so under --poll only what we see counts. */
static double time_unchanged(const struct watch *watch, struct version version)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    double age = (double)(now.tv_sec - version.changed.tv_sec) +
                 (double)(now.tv_nsec - version.changed.tv_nsec) / 1e9;
    return watch->poll > 0 || age < 0 ? 0 : age;
}

static bool is_wanted_name(const struct watch *watch, const char *name)
{
    bool matches = !watch->patterns.count && fnmatch("*.csv", name, FNM_PERIOD) == 0;

    for (size_t i = 0; i < watch->patterns.count; i++)
        matches |= fnmatch(watch->patterns.items[i], name, FNM_PERIOD) == 0;
    return matches && strncmp(name, OWN_PREFIX, strlen(OWN_PREFIX)) != 0;
}

/* The tools read day.csv.gz and DAY.CSV, so whoever gave no --glob may expect them to be taken. */
static void tell_of_other_csv(struct watch *watch, const char *name)
{
    static const char *const endings[] = {".csv", ".csv.gz", ".csv.zst"};
    size_t size = strlen(name);

    if (watch->patterns.count || watch->told_of_others || name[0] == '.')
        return;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *ending = name + size - min_size(size, strlen(endings[i]));
        if (strcasecmp(ending, endings[i]) != 0)
            continue;
        notice("%s/%s stays, as does any other file that is not *.csv; to take it too, give "
               "--glob '*.csv' --glob '*%s'",
               watch->directory, name, ending);
        watch->told_of_others = true;
    }
}

/* Whether this is a link such as latest.csv, to a file here that is taken under its own name. */
static bool is_alias(const struct watch *watch, const char *name)
{
    char *path = format_string("%s/%s", watch->directory, name), *target = link_target(path);
    char *real = target ? realpath(path, NULL) : NULL, *parent = real ? directory_path(real) : NULL;
    bool alias = real && same_file(parent, watch->directory) &&
                 is_wanted_name(watch, real + directory_of(real).size);

    free(path);
    free(target);
    free(real);
    free(parent);
    return alias;
}

static void note_file(struct watch *watch, const char *name, enum news news)
{
    struct version version;

    if (!is_wanted_name(watch, name)) {
        tell_of_other_csv(watch, name);
        return;
    }
    if (!read_version(watch, name, &version) || is_alias(watch, name))
        return;
    struct file *file = file_named(watch, name);
    if (news == SEEN && file->state != ABSENT && same_version(file->version, version))
        return;
    double wait = news == RENAMED_IN ? 0 : fmax(watch->settle - time_unchanged(watch, version), 0);
    *file = (struct file){SETTLING, version, seconds_now() + wait};
}

static void scan(struct watch *watch)
{
    struct words names = list_directory(watch->directory);

    for (size_t i = 0; i < names.count; i++)
        note_file(watch, names.items[i], SEEN);
    free_listing(&names);
    watch->next_scan = watch->poll > 0 ? seconds_now() + watch->poll : INFINITY;
}

/* Under --once, a file that is still being written is left for another run. */
static void look_again(struct watch *watch, const char *name, struct file *file)
{
    struct version version;
    bool found = read_version(watch, name, &version);

    if (found && same_version(file->version, version) && !has_writer(watch, name)) {
        file->state = COMPLETE;
    } else if (found && !watch->once) {
        double wait = watch->settle -
                      (same_version(file->version, version) ? 0 : time_unchanged(watch, version));
        *file = (struct file){SETTLING, version,
                              seconds_now() + fmax(fmin(wait, watch->settle), LEAST_PAUSE)};
    } else {
        if (found)
            notice("%s/%s is still being written, and stays", watch->directory, name);
        file->state = ABSENT;
    }
}

static void forget_absent(struct watch *watch)
{
    struct keymap kept = {.value_size = sizeof(struct file)};

    for (size_t i = 0; i < watch->files.count; i++) {
        const struct file *file = keymap_value(&watch->files, i);
        if (file->state != ABSENT) {
            size_t number = keymap_add(&kept, keymap_key(&watch->files, i));
            *(struct file *)keymap_value(&kept, number) = *file;
        }
    }
    keymap_free(&watch->files);
    watch->files = kept;
}

void arrivals_survey(struct watch *watch, struct survey *survey)
{
    buffer_free(&survey->complete.storage);
    *survey = (struct survey){.oldest = INFINITY, .next_look = INFINITY};
    forget_absent(watch);
    for (size_t i = 0; i < watch->files.count; i++) {
        const char *name = keymap_key(&watch->files, i).data;
        struct file *file = keymap_value(&watch->files, i);
        if (file->state == SETTLING && file->time <= seconds_now())
            look_again(watch, name, file);
        if (file->state == SETTLING)
            survey->next_look = fmin(survey->next_look, file->time);
        if (file->state == COMPLETE) {
            survey->oldest = fmin(survey->oldest, file->time);
            words_add(&survey->complete, name);
        }
    }
    words_sort(&survey->complete);
}

bool arrivals_take(struct watch *watch, const char *name)
{
    struct file *file = file_named(watch, name);

    look_again(watch, name, file);
    if (file->state != COMPLETE)
        return false;
    file->state = ABSENT;
    return true;
}

void arrivals_start(struct watch *watch)
{
    watch->files.value_size = sizeof(struct file);
    watch->events = -1;
    if (watch->poll <= 0 && !watch->once)
        events_start(watch); /* before the scan, so that no file falls between the two */
    scan(watch);
}

void arrivals_await(struct watch *watch, double deadline)
{
    double wait = fmin(deadline, watch->once ? INFINITY : watch->next_scan) - seconds_now();

    if (poll(&(struct pollfd){watch->events, POLLIN, 0}, 1,
             isinf(wait) ? -1 : (int)ceil(fmin(fmax(wait, 0), 1e6) * 1000)) > 0)
        events_read(watch, note_file);
    check_directory(watch);
    if (!watch->once && watch->next_scan <= seconds_now())
        scan(watch);
}
