#include "csvtape-args/assign.h"

#include <stdio.h>
#include <stdlib.h>

void assign(const char *variable, const char *value)
{
    struct buffer quoted = {0};

    shell_quote(&quoted, value ? value : "");
    printf("%s=%s\n", variable, buffer_string(&quoted));
    buffer_free(&quoted);
}

void assign_words(const char *variable, struct words *words)
{
    char *line = shell_line(words);

    assign(variable, line);
    free(line);
    buffer_free(&words->storage);
}

void assign_word(const char *variable, const char *word)
{
    assign_words(variable, &(struct words){&word, 1, {0}});
}
