#include "calc/na_words.h"

#include "table/lookahead.h"
#include "value/scalar.h"

struct search {
    struct na_words *words;
    const struct value_rules *rules;
};

/* The first decision stands: a thread that looks later may find a pipe further on. */
static void decide(struct na_words *words, enum na_meaning meaning)
{
    enum na_meaning expected = NA_UNDECIDED;

    atomic_compare_exchange_strong(&words->meaning, &expected, meaning);
}

static bool is_decided(void *context)
{
    return ((struct search *)context)->words->meaning != NA_UNDECIDED;
}

static bool visit(void *context, struct text value)
{
    struct search *search = context;
    struct scalar scalar;

    if (!value_is_missing(search->rules, value)) {
        /* Any other fault is that of a number or a time, such as one that reads two ways. */
        bool is_text =
            scalar_parse(&scalar, search->rules, value, SCALAR_POSSIBLE) == FAULT_NOT_TIME;
        decide(search->words, is_text ? NA_TEXT : NA_EMPTY);
    }
    return !is_decided(search);
}

enum na_meaning na_words_decide(struct na_words *words, struct table *table, size_t column)
{
    struct search search = {words, &table->layout.rules};

    if (table->settings->missing_words.data)
        decide(words, NA_EMPTY);
    else
        look_ahead(table, &(struct look){column, visit, &search, .is_answered = is_decided});
    decide(words, NA_TEXT); /* if there is no other value */
    return words->meaning;
}
