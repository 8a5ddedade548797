/*
 * Whether NA, null and the like are empty in a column that may hold any text, as under first. They
 * are if --na lists them, or if the column's first other value is a number or a time. Otherwise NA
 * may well be Namibia.
 */
#ifndef CALC_NA_WORDS_H
#define CALC_NA_WORDS_H

#include "table/table.h"

#include <stdatomic.h>

enum na_meaning { NA_UNDECIDED, NA_EMPTY, NA_TEXT };

/* One column's. It starts as zeros, and threads may share it. */
struct na_words {
    _Atomic(enum na_meaning) meaning;
};

/* For is_empty_value. */
enum na_meaning na_words_decide(struct na_words *words, struct table *table, size_t column);

/*
 * Call it for every value, from the layout's extract function. No thread then gets past the
 * column's first word before the meaning is decided, so even a pipe still has that word to show.
 */
INLINE bool is_empty_value(struct na_words *words, struct table *table, size_t column,
                           struct text value)
{
    enum na_meaning meaning = atomic_load_explicit(&words->meaning, memory_order_relaxed);

    if (meaning != NA_EMPTY && text_trim(value).size == 0)
        return true;
    if (UNLIKELY(meaning == NA_UNDECIDED))
        meaning = na_words_decide(words, table, column);
    return meaning == NA_EMPTY && value_is_missing(&table->layout.rules, value);
}

#endif
