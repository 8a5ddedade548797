#include "csvcalc/expression.h"

#include "csvcalc/characters.h"
#include "csvcalc/functions.h"

#include <stdio.h>

/* How many bytes are shown on each side of a fault. */
enum { CONTEXT = 100 };

struct node *node_new(struct program *program, const struct node *place,
                      const struct function *function, size_t count, struct node *const *arguments)
{
    struct node *node = arena_take(&program->arena, sizeof *node);

    *node = (struct node){function,
                          arena_take(&program->arena, count * sizeof(struct node *)),
                          count,
                          place->source,
                          place->at,
                          .number = program_size(program),
                          .column = NO_COLUMN};
    *BUFFER_PUSH(&program->nodes, struct node *) = node;
    for (size_t i = 0; i < count; i++) {
        node->arguments[i] = arguments[i];
        node->depth = max_size(node->depth, arguments[i]->depth + 1);
    }
    return node;
}

struct node *constant_new(struct program *program, const struct node *place, enum type type,
                          struct value value)
{
    struct node *node = node_new(program, place, &constant_function, 0, NULL);

    node->type = type;
    node->constant = value;
    return node->checked = node;
}

struct node *column_new(struct program *program, size_t column)
{
    struct node *node = node_new(program, &(struct node){0}, &column_function, 0, NULL);

    node->type = TYPE_FIELD;
    node->column = column;
    return node->checked = node;
}

const char *expression_shown(struct program *program, const struct expression *source, size_t at)
{
    const char *text = source->argument;
    size_t first = at, end = at;
    struct buffer lines = {0};

    while (first && text[first - 1] != '\n' && (at - first < CONTEXT || continues(text[first])))
        first--;
    while (text[end] && text[end] != '\n' && (end - at < CONTEXT || continues(text[end])))
        end++;
    buffer_add(&lines, text_of("\n  "));
    for (size_t i = first; i < end; i++)
        buffer_add_byte(&lines, (char)((unsigned char)text[i] < ' ' ? ' ' : text[i]));
    size_t indent = display_width((struct text){lines.data + 1, 2 + at - first});
    buffer_format(&lines, "\n%*s^", (int)indent, "");
    const char *kept = arena_copy(&program->arena, buffer_text(&lines)).data;
    buffer_free(&lines);
    return kept;
}

void refuse_node(struct program *program, const struct node *place, const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    die("%s: %s%s", place->source->option, message,
        expression_shown(program, place->source, place->at));
}

void program_free(struct program *program)
{
    for (size_t number = 0; number < program_size(program); number++)
        pattern_free(program_node(program, number)->pattern);
    buffer_free(&program->nodes);
    buffer_free(&program->tested);
    buffer_free(&program->readers);
    arena_free(&program->arena);
}
