#include "sys/argv.h"

#include <stdlib.h>
#include <sys/mman.h>

void words_add(struct words *words, const char *word)
{
    buffer_room(&words->storage, 2 * sizeof word);
    words->storage.size += sizeof word;
    words->items = BUFFER_ITEMS(&words->storage, const char *);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

const char *words_at(const struct words *words, size_t index)
{
    if (words->mapped.size && index % 4096 == 0)
        madvise((void *)words->mapped.data, words->mapped.size, MADV_DONTNEED);
    return words->items[index];
}

void words_add_all(struct words *words, const struct words *more)
{
    for (size_t i = 0; i < more->count; i++)
        words_add(words, more->items[i]);
}

void words_add_options(struct words *words, const char *option, const struct words *arguments)
{
    for (size_t i = 0; i < arguments->count; i++) {
        words_add(words, option);
        words_add(words, arguments->items[i]);
    }
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count)
        qsort(words->items, words->count, sizeof *words->items, by_bytes);
}

void shell_quote(struct buffer *out, const char *word)
{
    bool plain = *word != '\0';

    for (const char *c = word; *c; c++)
        plain &= is_letter(*c) || is_digit(*c) || strchr("_-+./,:=@%", *c);
    if (plain) {
        buffer_add(out, text_of(word));
        return;
    }
    buffer_add_byte(out, '\'');
    for (; *word; word++)
        buffer_add(out, *word == '\'' ? text_of("'\\''") : (struct text){word, 1});
    buffer_add_byte(out, '\'');
}

char *shell_line(const struct words *words)
{
    struct buffer line = {0};

    for (size_t i = 0; i < words->count; i++) {
        if (i)
            buffer_add_byte(&line, ' ');
        shell_quote(&line, words->items[i]);
    }
    return buffer_string(&line);
}

int find_choice(const char *choices, const char *word)
{
    for (int place = 0; *choices; place++) {
        size_t size = strcspn(choices, "|");
        if (text_equal((struct text){choices, size}, text_of(word)))
            return place;
        choices += size + (choices[size] == '|');
    }
    return -1;
}
