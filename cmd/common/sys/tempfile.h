/*
 * Files that appear whole or not at all. One is made under a hidden name, which the cleanup
 * removes, and is renamed when it is complete.
 */
#ifndef SYS_TEMPFILE_H
#define SYS_TEMPFILE_H

#include "lib/bytes.h"
#include "sys/cleanup.h"

/* Creates a hidden file in the directory that beside is or would be in. */
struct leftover *temp_create(const char *beside, mode_t mode, int *fd);

/* The same with no name at all, so that even KILL leaves nothing; -1 where that cannot be done. */
int temp_create_nameless(const char *beside, mode_t mode);
struct leftover *temp_give_name(const char *beside, int fd);

/* A private directory that goes with its files. Create them under the cleanup lock. */
const char *temp_directory(const char *parent, bool hidden);

/* A private file for reading and writing that goes when it is closed. */
int temp_spill_file(const char *tmpdir);

/* After renaming it is still removed on failure, until temp_keep. */
void temp_rename_new(struct leftover *temp, const char *path);
void temp_keep(struct leftover *temp);

/* Renames over any file that is there, and keeps the result. */
void temp_replace(struct leftover *temp, const char *path);

/* rename(2), but fails with EEXIST where that would replace a file. */
int rename_new(const char *from, const char *to);

bool has_ending(const char *name, const char *ending);

/* The part of path up to its last slash, that included. */
struct text directory_of(const char *path);

/* The same as a path that can be opened, in new memory. */
char *directory_path(const char *path);

/* The path of some file that begins with prefix and whose name's rest matches, or NULL. */
char *find_file(const char *prefix, bool (*matches)(const char *rest, const void *context),
                const void *context);

/* mkdir -p for the directories that path has before its last slash. */
void make_parents(const char *path);

/* Makes a rename to path last through a power cut, where the file system can. */
void sync_directory_of(const char *path);

bool same_file(const char *path, const char *other);

#endif
