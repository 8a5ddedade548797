/* A list of strings, such as a command's arguments, and how to write it for a shell. */
#ifndef SYS_ARGV_H
#define SYS_ARGV_H

#include "sys/bytes.h"

/* It does not own the strings. A NULL follows the last, as exec wants. */
struct words {
    const char **items;
    size_t count;
    struct buffer storage;
    struct text mapped; /* the file that holds the items and their strings, if they are very many */
};

/* items[index]. Use it in loops over inputs: it drops the pages of a mapped list as it goes. */
const char *words_at(const struct words *words, size_t index);

void words_add(struct words *words, const char *word);
void words_add_all(struct words *words, const struct words *more);

/* Adds the option once for each argument. */
void words_add_options(struct words *words, const char *option, const struct words *arguments);

/* In byte order. */
void words_sort(struct words *words);

/* Appends word so that sh reads it back whole, in quotes only if it needs them. */
void shell_quote(struct buffer *out, const char *word);

/* The words, quoted and with spaces between, in new memory. */
char *shell_line(const struct words *words);

/* The index of word among the choices, or -1: find_choice("dmy|mdy", "mdy") is 1. */
int find_choice(const char *choices, const char *word);

#endif
