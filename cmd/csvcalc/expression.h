/*
 * Expressions, as trees of nodes. Each goes through four steps:
 *
 *   parse      its text becomes a tree, in which columns are only names       (parse.c)
 *   bind       once the header is known, each name gets its definition        (plan.c)
 *   check      types are settled, and nodes are added that read the fields    (check.c)
 *   evaluate   each node computes its value for some hundred rows at a time   (machine.c)
 *
 * After the check, a node may have several users, so that a field is read only once.
 */
#ifndef CSVCALC_EXPRESSION_H
#define CSVCALC_EXPRESSION_H

#include "calc/na_words.h"
#include "csvcalc/value.h"
#include "sys/argv.h"
#include "table/compose.h"

#define NO_COLUMN NO_SOURCE_COLUMN

/* Every step recurses through the tree, on a thread's small stack. */
enum { MOST_DEPTH = 200 };

enum type {
    TYPE_FIELD, /* text that its use decides how to read */
    TYPE_MIXED, /* such text in some rows, and any other value in others */
    TYPE_TEXT,
    TYPE_NUMBER,
    TYPE_DURATION, /* a number of seconds */
    TYPE_MONTHS,   /* a constant such as 3mo, as a number of months */
    TYPE_TIME,
    TYPE_TRUTH,
};

enum conversion {
    READ_NUMBER,
    READ_TIME,
    READ_EITHER,  /* it must be a number or a time */
    READ_LOOSELY, /* a number or a time if it is one, and else the text */
    TO_TEXT,
    CONVERSIONS
};

struct expression {
    const char *option;   /* such as "--where" */
    const char *argument; /* all of it, with the NAME= of --add */
};

struct node {
    const struct function *function;
    struct node **arguments;
    size_t count;
    const struct expression *source;
    size_t at;    /* its place in the source's argument */
    size_t depth; /* of the tree below it */
    size_t number;

    struct text name;        /* of a column, as it was written */
    bool by_number;          /* the name is the 3 of $3 */
    struct node *definition; /* of that name: an input column, or what --add made */

    enum type type;
    struct node *checked; /* the node that stands for it, once that is known */
    struct node *converted[CONVERSIONS];
    enum conversion conversion; /* of a node that converts */
    size_t column;              /* of the input, for a node that is one */
    char mark;                  /* the decimal mark of its numbers, if they are printed */
    size_t users;
    struct value constant;
    void *pattern; /* compiled by PCRE2 */
};

/* A column that is tested for being empty, where NA may be a value or none. */
struct tested_column {
    size_t column;
    struct na_words words;
};

/* A column that is read as a number, or perhaps as a time. */
struct reader_of_column {
    size_t column;
    bool may_be_time;
};

/* All the expressions of one command. Set layout before the check; the rest starts as zeros. */
struct program {
    const struct layout *layout;
    wide epoch;        /* --epoch, or 0 */
    struct words lets; /* NAME=VALUE */
    struct arena arena;
    struct buffer nodes;   /* of struct node *, by number */
    struct buffer tested;  /* of struct tested_column */
    struct buffer readers; /* of struct reader_of_column */
};

INLINE size_t program_size(const struct program *program)
{
    return BUFFER_COUNT(&program->nodes, struct node *);
}

INLINE struct node *program_node(const struct program *program, size_t number)
{
    return BUFFER_ITEMS(&program->nodes, struct node *)[number];
}

/* A node at the same place as another, with count arguments, which it copies. */
struct node *node_new(struct program *program, const struct node *place,
                      const struct function *function, size_t count, struct node *const *arguments);
struct node *constant_new(struct program *program, const struct node *place, enum type type,
                          struct value value);
struct node *column_new(struct program *program, size_t column);

/* Parses the argument from offset start on. Dies of a fault. */
struct node *expression_parse(struct program *program, const struct expression *source,
                              size_t start);

/* Two lines for the end of a message: the expression, and a caret under a place in it. */
const char *expression_shown(struct program *program, const struct expression *source, size_t at);

/* Dies of a fault at the node's place. */
PRINTF(3)
noreturn void refuse_node(struct program *program, const struct node *place, const char *format,
                          ...);

void program_free(struct program *program);

#endif
