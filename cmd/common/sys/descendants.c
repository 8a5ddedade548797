/*
 * A process group for each command would be simpler, but would put it in the terminal's
 * background, where it can ask for no password. So the family is looked up in /proc. Where there
 * is none, only the children themselves are ended.
 */
#include "sys/descendants.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { PAUSE_NANOS = 5000000, PAUSES_BEFORE_KILL = 1000, MOST_PAUSES = 2 * PAUSES_BEFORE_KILL };

struct process {
    pid_t id, parent;
};

static bool has(const struct buffer *list, pid_t id)
{
    for (size_t i = 0; i < BUFFER_COUNT(list, pid_t); i++)
        if (BUFFER_ITEMS(list, pid_t)[i] == id)
            return true;
    return false;
}

/* The file reads "ID (NAME) STATE PARENT ...", and the name may hold anything. */
static pid_t parent_of(pid_t id)
{
    char path[32], line[256];

    snprintf(path, sizeof path, "/proc/%ld/stat", (long)id);
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    const char *after_name = strrchr(line, ')');
    return after_name ? (pid_t)strtol(after_name + strlen(") S"), NULL, 10) : 0;
}

static struct buffer list_processes(void)
{
    struct buffer processes = {0};
    DIR *proc = opendir("/proc");

    for (const struct dirent *entry; proc && (entry = readdir(proc));) {
        pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id > 0)
            *BUFFER_PUSH(&processes, struct process) = (struct process){id, parent_of(id)};
    }
    if (proc)
        closedir(proc);
    return processes;
}

/*
 * Adds the children of the family's members, and the orphans that this process has adopted. The
 * children that it had before and did not start, such as a shell's >(...), are strangers.
 */
static void find_family(struct buffer *family, struct buffer *strangers, bool adopting)
{
    struct buffer processes = list_processes();
    const struct process *all = BUFFER_ITEMS(&processes, struct process);

    for (size_t known = SIZE_MAX; known != family->size;) {
        known = family->size;
        for (size_t i = 0; i < BUFFER_COUNT(&processes, struct process); i++)
            if ((all[i].parent == getpid() || has(family, all[i].parent)) &&
                !has(family, all[i].id) && !has(strangers, all[i].id))
                *BUFFER_PUSH(all[i].parent == getpid() && !adopting ? strangers : family, pid_t) =
                    all[i].id;
    }
    buffer_free(&processes);
}

static void signal_all(const struct buffer *family, int signal_number)
{
    for (size_t i = 0; i < BUFFER_COUNT(family, pid_t); i++)
        kill(BUFFER_ITEMS(family, pid_t)[i], signal_number);
}

static void drop_ended(struct buffer *family)
{
    pid_t *ids = BUFFER_ITEMS(family, pid_t);
    size_t kept = 0;

    for (size_t i = 0; i < BUFFER_COUNT(family, pid_t); i++)
        if (waitpid(ids[i], NULL, WNOHANG) <= 0 && kill(ids[i], 0) == 0)
            ids[kept++] = ids[i];
    family->size = kept * sizeof *ids;
}

void end_descendants(struct buffer *children)
{
    struct buffer strangers = {0}, *family = children;

    find_family(family, &strangers, false);
#ifdef PR_SET_CHILD_SUBREAPER
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
    signal_all(family, SIGTERM);
    for (int pauses = 0; family->size && pauses < MOST_PAUSES; pauses++) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOS}, NULL);
        if (pauses >= PAUSES_BEFORE_KILL) {
            find_family(family, &strangers, true);
            signal_all(family, SIGKILL);
        }
        drop_ended(family);
        /*
         * A process that a shell's trap starts is left alone while the shell lives. Once all the
         * known ones have ended, whatever they left behind gets TERM too.
         */
        if (family->size == 0) {
            find_family(family, &strangers, true);
            signal_all(family, SIGTERM);
        }
    }
    buffer_free(&strangers);
}
