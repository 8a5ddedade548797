/* The watched directory's folders, and moving files between them. */
#ifndef CSVWATCH_FOLDERS_H
#define CSVWATCH_FOLDERS_H

#include "csvwatch/watch.h"

/* The entries of a directory in name order, each from malloc. */
struct words list_directory(const char *path);
void free_listing(struct words *names);

/* The size of a name without its extension; a.csv.gz has two. */
int stem_size(const char *name);

/* Makes the folder if it is missing, since people clear done/ away. The path ends in a slash. */
char *folder_path(const struct watch *watch, const char *folder);
void move_file(const struct watch *watch, const char *from_folder, const char *name,
               const char *folder);

/* From malloc, or NULL if the path is no symbolic link. */
char *link_target(const char *path);

/* Mends a relative link that has been moved from the directory to this path. */
void make_link_absolute(const struct watch *watch, const char *path);

#endif
