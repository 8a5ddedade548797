#include "sys/child.h"

#include "sys/fd.h"
#include "sys/report.h"
#include "sys/tempfile.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct words first_environment;

/* --tz sets $TZ for this process, and children must not see that. */
__attribute__((constructor)) static void remember_environment(void)
{
    for (char **variable = environ; *variable; variable++)
        words_add(&first_environment, *variable);
}

static struct words environment_with(const struct words *variables)
{
    struct words environment = {0};

    if (variables)
        words_add_all(&environment, variables);
    for (size_t i = 0, added = environment.count; i < first_environment.count; i++) {
        const char *variable = first_environment.items[i];
        bool replaced = false;
        for (size_t j = 0; j < added; j++)
            replaced |= strncmp(variable, environment.items[j], strcspn(variable, "=") + 1) == 0;
        if (!replaced)
            words_add(&environment, variable);
    }
    words_add(&environment, NULL);
    return environment;
}

static void restore_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;

    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

struct leftover *child_start(struct launch launch)
{
    struct words environment = environment_with(launch.variables);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    pid_t pid;

    posix_spawn_file_actions_init(&actions);
    if (launch.input != INHERITED)
        posix_spawn_file_actions_adddup2(&actions, launch.input, STDIN_FILENO);
    if (launch.output != INHERITED)
        posix_spawn_file_actions_adddup2(&actions, launch.output, STDOUT_FILENO);
    posix_spawnattr_init(&attributes);
    restore_signals(&attributes);

    cleanup_lock();
    errno = posix_spawnp(&pid, launch.command->items[0], &actions, &attributes,
                         (char *const *)launch.command->items, (char *const *)environment.items);
    if (errno)
        die_errno("cannot run %s", launch.command->items[0]);
    struct leftover *child = cleanup_list(NULL, pid);
    cleanup_unlock();

    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    buffer_free(&environment.storage);
    return child;
}

void make_pipe(int ends[2])
{
    cleanup_lock(); /* so that no child starts between the calls */
    if (pipe(ends) != 0)
        die_errno("cannot make a pipe");
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    cleanup_unlock();
    enlarge_pipe(ends[1]);
}

int child_wait(struct leftover *child)
{
    siginfo_t end = {0};

    /* WNOWAIT keeps the process id from being reused while the cleanup might still signal it. */
    while (waitid(P_PID, (id_t)child->child, &end, WEXITED | WNOWAIT) != 0 && errno == EINTR)
        continue;
    cleanup_lock();
    waitpid(child->child, NULL, 0);
    cleanup_drop(child);
    cleanup_unlock();
    return end.si_code == CLD_EXITED ? end.si_status : 128 + end.si_status;
}

void child_pass_on_broken_pipe(int status)
{
    struct pollfd output = {STDOUT_FILENO, 0, 0};

    if (status && poll(&output, 1, 0) > 0 && (output.revents & POLLERR))
        cleanup_and_raise(SIGPIPE);
}

char *sibling_path(const char *self, const char *tool)
{
    char *real = realpath("/proc/self/exe", NULL);

    if (!real && strchr(self, '/'))
        real = realpath(self, NULL);
    char *path =
        format_string("%.*s%s", real ? (int)directory_of(real).size : 0, real ? real : "", tool);
    free(real);
    return path;
}
