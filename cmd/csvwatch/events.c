/* inotify, which tells of new files and of changes to the directory's path. Elsewhere we poll. */
#include "csvwatch/events.h"

#ifdef __linux__
#include "csvwatch/folders.h"
#include "csvwatch/state.h"
#include "sys/tempfile.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum { MOST_LINKS = 40, SELF_EVENTS = IN_MOVE_SELF | IN_DELETE_SELF };

/*
 * A watch follows its directory, not the path. So each directory and link on the way there is
 * watched too, for its own move or removal. One that we may not read cannot be watched.
 */
static void watch_path(const struct watch *watch)
{
    struct words paths = {0};

    words_add(&paths, format_string("%s", watch->directory));
    for (size_t i = 0; i < paths.count && i <= MOST_LINKS; i++) {
        const char *path = paths.items[i];
        for (size_t end = 0; path[end];) {
            end += 1 + strcspn(path + end + 1, "/");
            char *step = format_string("%.*s", (int)end, path), *target = link_target(step);
            inotify_add_watch(watch->events, step, SELF_EVENTS | IN_DONT_FOLLOW | IN_MASK_ADD);
            if (target) {
                int parent_size = target[0] == '/' ? 0 : (int)directory_of(step).size;
                words_add(&paths, format_string("%.*s%s", parent_size, step, target));
            }
            free(step);
            free(target);
        }
    }
    free_listing(&paths);
}

void events_start(struct watch *watch)
{
    watch->events = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watch->events < 0 ||
        inotify_add_watch(watch->events, watch->directory,
                          IN_CREATE | IN_MOVED_TO | IN_CLOSE_WRITE | IN_DELETE | SELF_EVENTS) < 0)
        die("%s: cannot watch: %s; give --poll", watch->directory, strerror(errno));
    watch_path(watch);
    check_directory(watch);
}

void events_read(struct watch *watch, void (*note)(struct watch *, const char *name, enum news))
{
    _Alignas(struct inotify_event) char events[16384];

    for (ssize_t size; (size = read(watch->events, events, sizeof events)) > 0;) {
        for (const char *at = events; at < events + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            /* The path may lead to the same directory again, and files may have come meanwhile. */
            if (event->mask & (SELF_EVENTS | IN_Q_OVERFLOW)) {
                watch_path(watch);
                watch->next_scan = 0;
            } else if (event->len) {
                note(watch, event->name,
                     event->mask & IN_MOVED_TO ? RENAMED_IN
                     : event->mask & IN_CREATE ? CREATED
                                               : SEEN);
            }
        }
    }
}
#else
void events_start(struct watch *watch)
{
    watch->poll = 1;
}

void events_read(struct watch *watch, void (*note)(struct watch *, const char *name, enum news))
{
    (void)watch, (void)note;
}
#endif
