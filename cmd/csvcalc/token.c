#include "csvcalc/token.h"

#include <strings.h>

size_t name_length(const char *string)
{
    const char *at = string;

    while (is_letter(*at) || is_digit(*at) || *at == '_' || (unsigned char)*at >= 0x80)
        at++;
    return (size_t)(at - string);
}

static size_t amount_length(const char *string)
{
    size_t size = 0;

    for (;; size++) {
        size += name_length(string + size);
        bool signs_exponent = (string[size] == '+' || string[size] == '-') &&
                              (string[size - 1] | 0x20) == 'e' && is_digit(string[size - 2]);
        if (string[size] != '.' && !signs_exponent)
            return size;
    }
}

static struct token enclosed(const char *start, char closer, enum token_kind kind)
{
    for (const char *at = start + 1; (at = strchr(at, closer)); at += 2)
        if (at[1] != closer)
            return (struct token){kind, {start, (size_t)(at + 1 - start)}};
    return (struct token){TOKEN_UNCLOSED, text_of(start)};
}

struct token token_at(const char *string)
{
    const char *start = string + strspn(string, " \t\r\n");

    if (!*start)
        return (struct token){TOKEN_END, {start, 0}};
    if (is_digit(start[*start == '.']))
        return (struct token){TOKEN_AMOUNT, {start, amount_length(start)}};
    if (name_length(start))
        return (struct token){TOKEN_WORD, {start, name_length(start)}};
    if (*start == '$')
        return (struct token){TOKEN_DOLLAR, {start, 1 + name_length(start + 1)}};
    if (*start == '"' || *start == '\'')
        return enclosed(start, *start, TOKEN_TEXT);
    if (*start == '[')
        return enclosed(start, ']', TOKEN_BRACKETED);
    struct token pair = {TOKEN_SIGN, {start, 2}};
    return token_is(pair, "== != <> <= >= && || !~") ? pair
                                                     : (struct token){TOKEN_SIGN, {start, 1}};
}

bool token_is(struct token token, const char *choices)
{
    while (*choices && (token.kind == TOKEN_WORD || token.kind == TOKEN_SIGN)) {
        size_t size = strcspn(choices, " ");
        if (size == token.text.size && strncasecmp(choices, token.text.data, size) == 0)
            return true;
        choices += size + (choices[size] == ' ');
    }
    return false;
}

size_t token_unquote(struct token token, char *to)
{
    const char *last = token.text.data + token.text.size - 1;
    size_t size = 0;

    for (const char *at = token.text.data + 1; at < last; at += *at == *last ? 2 : 1)
        to[size++] = *at;
    return size;
}
