/*
 * Files that appear whole or not at all. One is made under a hidden name, which the cleanup
 * removes, and is renamed when it is complete.
 */
#ifndef SYS_TEMPFILE_H
#define SYS_TEMPFILE_H

#include "sys/bytes.h"
#include "sys/cleanup.h"

/* Creates a hidden file in the directory of the path beside, which need not exist itself. */
struct leftover *temp_create(const char *beside, mode_t mode, int *fd);

/*
 * Creates a file there with no name, so that even KILL leaves nothing behind. Returns -1 if the
 * system cannot. temp_give_name later gives it a hidden name.
 */
int temp_create_nameless(const char *beside, mode_t mode);
struct leftover *temp_give_name(const char *beside, int fd);

/* A private directory that the cleanup removes, with its files. Create those under its lock. */
const char *temp_directory(const char *parent, bool hidden);

/* A private file for reading and writing that goes when it is closed. */
int temp_spill_file(const char *tmpdir);

/* Dies if path exists. The cleanup still removes the renamed file, until temp_keep. */
void temp_rename_new(struct leftover *temp, const char *path);
void temp_keep(struct leftover *temp);

/* Renames over any file that is there, and keeps the result. */
void temp_replace(struct leftover *temp, const char *path);

/* rename(2), but fails with EEXIST where that would replace a file. */
int rename_new(const char *from, const char *to);

bool has_ending(const char *name, const char *ending);

/* The part of path up to its last slash, that included. */
struct text directory_of(const char *path);

/* The directory of path, in new memory: "a/." for "a/b", and "." for "b". */
char *directory_path(const char *path);

/*
 * Finds a file whose path is prefix and then a rest that matches. Returns it in new memory, or
 * NULL.
 */
char *find_file(const char *prefix, bool (*matches)(const char *rest, const void *context),
                const void *context);

/* mkdir -p for the directories that path has before its last slash. */
void make_parents(const char *path);

/* Makes a rename to path last through a power cut, where the file system can. */
void sync_directory_of(const char *path);

bool same_file(const char *path, const char *other);

#endif
