#include "io/input_list.h"

#include "io/sink.h"
#include "io/source_file.h"
#include "sys/version.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Strings end to end. A long list moves to a temporary file, since it could outgrow -S. */
struct names {
    struct sink strings;
    size_t count;
    const char *tmpdir;
};

static void add_bytes(struct names *names, struct text bytes)
{
    if (names->strings.fd < 0 && names->strings.pending.size > MIB) {
        names->strings.fd = temp_spill_file(names->tmpdir);
        names->strings.name = names->tmpdir;
        names->strings.temporary = true;
    }
    sink_write(&names->strings, bytes);
}

static void add_name(struct names *names, const char *name, bool list_is_stdin)
{
    if (list_is_stdin && is_stdin(name))
        die("standard input cannot be both the list and an input; put the list in a file");
    add_bytes(names, (struct text){name, strlen(name) + 1});
    names->count++;
}

static void read_list(struct names *names, const char *list, bool nul)
{
    FILE *file = is_stdin(list) ? stdin : fopen(list, "rb");
    char *name = NULL;
    size_t room = 0, operands = names->count;

    if (!file)
        die_errno("%s", list);
    for (ssize_t size; (size = getdelim(&name, &room, nul ? '\0' : '\n', file)) > 0;) {
        if (!nul && strlen(name) != (size_t)size)
            die("%s: the names end in NUL; give -0", list);
        while (!nul && size && (name[size - 1] == '\n' || name[size - 1] == '\r'))
            name[--size] = '\0';
        if (*name)
            add_name(names, name, file == stdin);
    }
    if (ferror(file))
        die_errno("%s", list);
    if (names->count == operands)
        die("%s: the list names no file; check the command that made it", list);
    if (file != stdin)
        fclose(file);
    free(name);
}

/* Appends an array of pointers to the strings, in the same memory or file, and returns that. */
static struct words index_names(struct names *names)
{
    struct sink *strings = &names->strings;
    size_t first_slot = (strings->written + strings->pending.size) / sizeof(char *) + 1;
    struct words words = {.count = names->count};

    for (size_t i = 0; i < names->count + 2; i++)
        add_bytes(names, (struct text){(char[sizeof(char *)]){0}, sizeof(char *)});
    char *start = strings->pending.data;
    if (strings->fd >= 0) {
        sink_flush(strings);
        start = mmap(NULL, strings->written, PROT_READ | PROT_WRITE, MAP_SHARED, strings->fd, 0);
        if (start == MAP_FAILED)
            die_errno("%s: cannot map a temporary file", names->tmpdir);
        words.mapped = (struct text){start, strings->written};
        sink_close(strings);
    }
    words.items = (const char **)(void *)start + first_slot;
    for (size_t i = 0; i < names->count; i++) {
        words.items[i] = start;
        start += strlen(words_at(&words, i)) + 1;
    }
    return words;
}

struct words list_inputs(const struct settings *settings)
{
    const struct words *operands = &settings->line.operands;
    const char *list = settings->files_from;
    struct names names = {sink_in_memory(), 0, settings->tmpdir};

    for (size_t i = 0; i < operands->count; i++)
        add_name(&names, operands->items[i], list && is_stdin(list));
    if (list)
        read_list(&names, list, settings->nul);
    if (names.count == 0)
        add_name(&names, "-", false);
    return index_names(&names);
}

static const char *input_with_status(const struct words *inputs, const struct stat *status)
{
    for (size_t i = 0; i < inputs->count && S_ISREG(status->st_mode); i++)
        if (input_has_status(words_at(inputs, i), status))
            return source_name(inputs->items[i]);
    return NULL;
}

void refuse_writing_to_inputs(const struct settings *settings)
{
    const char *output = settings->output, *input;
    struct stat status;

    if ((output ? is_written_in_place(output) && stat(output, &status) == 0
                : fstat(STDOUT_FILENO, &status) == 0) &&
        (input = input_with_status(&settings->inputs, &status)))
        die("%s: this input is also the output; give -o FILE to replace an input", input);
    if (settings->rejects && stat(settings->rejects, &status) == 0 &&
        input_with_status(&settings->inputs, &status))
        die("%s: --rejects names an input; give another file", settings->rejects);
}

uint64_t version_to_replace(const struct settings *settings, const struct words *inputs)
{
    struct stat output;

    if (!settings->output || stat(settings->output, &output) != 0 || !S_ISREG(output.st_mode))
        return NO_VERSION;
    for (size_t i = 0; i < inputs->count; i++)
        if (input_has_status(words_at(inputs, i), &output) ||
            source_size(inputs->items[i]) == PROGRESS_UNKNOWN)
            return version_of_status(&output);
    return NO_VERSION;
}
