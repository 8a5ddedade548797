/* The watched directory and its folders work/, done/ and failed/: listing and moving files. */
#include "csvwatch/folders.h"

#include "csvwatch/state.h"
#include "sys/tempfile.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_STEM = 200 };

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

int stem_size(const char *name)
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
 * Takes the first of NAME.csv, NAME~2.csv and so on that is free. On the way in, the name must be
 * new to done/ and failed/ as well, so that the file keeps it there.
 */
void move_file(const struct watch *watch, const char *from_folder, const char *name,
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
            !(is_used(watch, "done", new_name) || is_used(watch, "failed", new_name))) {
            moved = rename_new(from, to) == 0 || (errno == ENOENT && access(from, F_OK) != 0);
            if (!moved && errno != EEXIST)
                die_errno("cannot move %s to %s", from, to);
        }
        free(new_name);
        free(to);
    }
    free(from);
}

char *folder_path(const struct watch *watch, const char *folder)
{
    char *path = format_string("%s/%s/", watch->directory, folder);

    check_directory(watch);
    make_parents(path);
    return path;
}

char *link_target(const char *path)
{
    char target[PATH_MAX];
    ssize_t size = readlink(path, target, sizeof target);

    return size > 0 ? format_string("%.*s", (int)size, target) : NULL;
}

void make_link_absolute(const struct watch *watch, const char *path)
{
    char *target = link_target(path);

    if (target && target[0] != '/') {
        char *directory = realpath(watch->directory, NULL);
        if (!directory)
            die_errno("%s", watch->directory);
        char *absolute = format_string("%s/%s", directory, target);
        char *new_link = format_string("%s/" OWN_PREFIX "link", watch->directory);
        unlink(new_link); /* a crash may have left one */
        if (symlink(absolute, new_link) != 0 || rename(new_link, path) != 0)
            die_errno("%s: cannot make this link absolute", path);
        free(directory);
        free(absolute);
        free(new_link);
    }
    free(target);
}
