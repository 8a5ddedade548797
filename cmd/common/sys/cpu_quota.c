/*
 * /proc/self/cgroup names this process's group in each hierarchy, and /proc/self/mountinfo tells
 * where that can be seen. The quota of every group above it holds too. See cgroups(7) and proc(5).
 */
#include "sys/cpu_quota.h"

#include "sys/report.h"

#include <stdio.h>
#include <stdlib.h>

/* This process's group in one hierarchy. */
struct group {
    bool unified; /* version 2 */
    const char *path;
};

static bool lists_cpu(char *names)
{
    for (const char *name; (name = strsep(&names, ","));)
        if (strcmp(name, "cpu") == 0)
            return true;
    return false;
}

/* The first or second number in a file. 0 if there is none, as for the "max" of no limit. */
static long long read_number(const char *directory, const char *name, bool second)
{
    char *path = format_string("%s/%s", directory, name), line[64] = "", *rest;
    FILE *file = fopen(path, "r");

    free(path);
    if (!file)
        return 0;
    long long first = strtoll(fgets(line, sizeof line, file) ? line : "", &rest, 10);
    fclose(file);
    return second ? strtoll(rest, NULL, 10) : first;
}

static size_t quota_in(const char *directory, bool unified)
{
    long long quota = read_number(directory, unified ? "cpu.max" : "cpu.cfs_quota_us", false);

    if (quota <= 0)
        return SIZE_MAX;
    long long period = read_number(directory, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* mountinfo writes a space in a path as \040. */
static char *unescape(char *path)
{
    char *out = path;

    for (const char *in = path; *in; in++) {
        bool escaped = in[0] == '\\' && strspn(in + 1, "01234567") >= 3;
        *out++ = (char)(escaped ? (in[1] & 3) << 6 | (in[2] & 7) << 3 | (in[3] & 7) : *in);
        in += escaped ? 3 : 0;
    }
    *out = '\0';
    return path;
}

/* The mount point shows the group called root. In a container that need not be the top one. */
static size_t least_quota(struct group group, const char *root, const char *mount_point)
{
    size_t hidden = strcmp(root, "/") == 0 ? 0 : strlen(root), least = SIZE_MAX;

    if (strncmp(group.path, root, hidden) != 0 || (group.path[hidden] && group.path[hidden] != '/'))
        return SIZE_MAX;
    char *directory = format_string("%s%s", mount_point, group.path + hidden);
    for (char *below = directory + strlen(mount_point), *slash;; *slash = '\0') {
        least = min_size(least, quota_in(directory, group.unified));
        if (!(slash = strrchr(below, '/')))
            break;
    }
    free(directory);
    return least;
}

/* The line is like "37 36 0:33 /root /mount/point rw shared:9 - cgroup cgroup rw,cpu". */
static size_t quota_of_mount(char *line, const struct group *group)
{
    char *rest = strstr(line, " - "), *fields[5];

    if (!rest)
        return SIZE_MAX;
    rest += strlen(" - ");
    const char *type = strsep(&rest, " ");
    strsep(&rest, " ");
    if (group->unified ? strcmp(type, "cgroup2") != 0
                       : strcmp(type, "cgroup") != 0 || !lists_cpu(rest))
        return SIZE_MAX;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!(fields[i] = strsep(&line, " ")))
            return SIZE_MAX;
    return least_quota(*group, unescape(fields[3]), unescape(fields[4]));
}

static size_t least_of_lines(const char *path, size_t (*quota_of)(char *, const struct group *),
                             const struct group *group)
{
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0, least = SIZE_MAX;

    if (!file)
        return SIZE_MAX;
    while (getline(&line, &capacity, file) > 0) {
        line[strcspn(line, "\n")] = '\0';
        least = min_size(least, quota_of(line, group));
    }
    free(line);
    fclose(file);
    return least;
}

/* The line is like "4:cpu,cpuacct:/path", or "0::/path" for version 2. */
static size_t quota_of_hierarchy(char *line, const struct group *unused)
{
    (void)unused;
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line)
        return SIZE_MAX;
    struct group group = {*controllers == '\0', line};
    if (!group.unified && !lists_cpu(controllers))
        return SIZE_MAX;
    return least_of_lines("/proc/self/mountinfo", quota_of_mount, &group);
}

size_t cpu_quota(void)
{
    return least_of_lines("/proc/self/cgroup", quota_of_hierarchy, NULL);
}
