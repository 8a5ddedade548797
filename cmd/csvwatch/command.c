/* The user's command: how many files it can take, and running it with no other copy at work. */
#include "csvwatch/command.h"

#include "csvwatch/folders.h"
#include "csvwatch/state.h"
#include "sys/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#define RUNNING_FILE OWN_PREFIX "running"

/* Linux takes no more, however large the stack may be. */
#define MOST_ARGUMENT_BYTES (6 * MIB)

/* Shell scripts use the descriptors below this one for themselves. */
enum { FIRST_QUIET_DESCRIPTOR = 10 };

/* Whether the words are like sh -c SCRIPT, and the script has no use for $0. */
static bool would_lose_first_file(const struct words *words)
{
    const char *slash = strrchr(words->items[0], '/');

    if (words->count < 3 ||
        find_choice("sh|ash|bash|dash|ksh|mksh|zsh", slash ? slash + 1 : words->items[0]) < 0)
        return false;
    const char *flags = words->items[words->count - 2], *script = words->items[words->count - 1];
    return flags[0] == '-' && flags[1] != '-' && strchr(flags, 'c') && !strstr(script, "$0") &&
           !strstr(script, "${0");
}

struct words command_from(const struct words *typed)
{
    struct words command = {0};

    words_add_all(&command, typed);
    if (would_lose_first_file(typed))
        words_add(&command, typed->items[0]);
    return command;
}

static size_t argument_bytes(const char *word)
{
    return strlen(word) + 1 + sizeof word;
}

size_t command_capacity(const struct watch *watch, const struct words *names, size_t spare)
{
    size_t most = min_size((size_t)sysconf(_SC_ARG_MAX), MOST_ARGUMENT_BYTES), count = 0;
    size_t bytes = spare + PATH_MAX; /* for the program's own path, and for $CSV_BATCH */

    for (char **variable = environ; *variable; variable++)
        bytes += argument_bytes(*variable);
    for (size_t i = 0; i < watch->command.count; i++)
        bytes += argument_bytes(watch->command.items[i]);
    for (; count < names->count; count++) {
        bytes += strlen(watch->directory) + strlen("/work/") + argument_bytes(names->items[count]);
        if (bytes > most && count)
            break;
    }
    return count;
}

/*
 * Returns a locked descriptor for the command and its children to inherit. If this process is
 * killed they still hold the lock, so the next watcher waits here until the last has ended.
 */
static int lock_for_command(const struct watch *watch)
{
    int file = open_own_file(watch, RUNNING_FILE), result = flock(file, LOCK_EX | LOCK_NB);

    if (result != 0 && errno == EWOULDBLOCK) {
        notice("waiting for an earlier watcher's command to end; it has %s/" RUNNING_FILE " open",
               watch->directory);
        result = flock(file, LOCK_EX);
    }
    int inherited = result == 0 ? fcntl(file, F_DUPFD, FIRST_QUIET_DESCRIPTOR) : -1;
    if (inherited < 0)
        die_errno("%s: cannot lock " RUNNING_FILE, watch->directory);
    close(file);
    return inherited;
}

int command_run(const struct watch *watch, const char *batch_name, const struct words *paths)
{
    char *variable = format_string("CSV_BATCH=%s", batch_name);
    struct words command = {0}, variables = {0};
    int lock = lock_for_command(watch), nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);

    words_add(&variables, variable);
    words_add_all(&command, &watch->command);
    words_add_all(&command, paths);
    int status = child_wait(child_start((struct launch){&command, &variables, nothing, INHERITED}));
    /* If the signal was for the whole group, ours is on its way, and the batch has not failed. */
    if (status == 128 + SIGINT || status == 128 + SIGTERM || status == 128 + SIGHUP)
        nanosleep(&(struct timespec){.tv_nsec = 500000000}, NULL);
    child_pass_on_broken_pipe(status);
    flock(lock, LOCK_UN); /* closing is not enough if the command has left a process behind */
    close(lock);
    close(nothing);
    buffer_free(&command.storage);
    free_listing(&variables);
    return status;
}
