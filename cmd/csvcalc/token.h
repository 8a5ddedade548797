/* The words and signs of an expression. */
#ifndef CSVCALC_TOKEN_H
#define CSVCALC_TOKEN_H

#include "sys/bytes.h"

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,      /* speed, and, round */
    TOKEN_AMOUNT,    /* 1.5, 2e3, 1h30min */
    TOKEN_TEXT,      /* "a" or 'a' */
    TOKEN_BRACKETED, /* [Unit Price] */
    TOKEN_DOLLAR,    /* $3, $name */
    TOKEN_SIGN,      /* <=, or any byte that begins none of the others */
    TOKEN_UNCLOSED,  /* a quote or a bracket with no end */
};

struct token {
    enum token_kind kind;
    struct text text; /* as it is written */
};

/* The first token of a string, after any white space. */
struct token token_at(const char *string);

/* Whether it is one of the words or signs in choices, which have spaces between. Case is ignored.
 */
bool token_is(struct token token, const char *choices);

/* Copies what stands in its quotes or brackets, where "" or ]] means one. Returns the size. */
size_t token_unquote(struct token token, char *to);

/* How many bytes at the start of the string can be those of a name. */
size_t name_length(const char *string);

#endif
