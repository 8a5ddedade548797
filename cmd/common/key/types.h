/* The flags that may follow a key column's name, as in price:nr, and the tables of what they mean.
 */
#ifndef KEY_TYPES_H
#define KEY_TYPES_H

#include "sys/bytes.h"

/* Each names a row of a table in types.c. The zeros are for a column without flags. */
enum key_type { KEY_AUTO = 0, KEY_BYTES, KEY_NATURAL, KEY_NUMBER, KEY_TIME, KEY_SIZE };
enum key_folding { FOLD_NONE = 0, FOLD_CASE, FOLD_ACCENTS }; /* each includes those before it */

/* One column of a key. */
struct key_part {
    size_t column;
    enum key_type type;
    enum key_folding folded; /* how text is made uniform before it is encoded */
    bool descending;
};

/* Which of the inline encoders in encode_fast.h may be tried first. */
enum key_fast_path { FAST_NONE = 0, FAST_TEXT, FAST_NUMBER, FAST_TIME, FAST_AUTO };

struct key_encoder;

/* In both functions flip is all ones for a descending part, whose bytes are inverted, or else 0. */
struct key_type_row {
    char letter;

    /* Writes the key of a value that is not empty. Returns its end, or NULL and sets the fault. */
    char *(*encode)(struct key_encoder *, char *out, struct text value, uint64_t flip);

    /* Returns the end of a key that encode wrote. *spelling is where its value ends. */
    const unsigned char *(*skip)(const unsigned char *key, unsigned char flip,
                                 const unsigned char **spelling);

    bool by_value;   /* 7 and 007 are one key, NA is an empty one, and folding makes no sense */
    bool computable; /* decimal_parse or timestamp_parse gives the value that it is ordered by */
    enum key_fast_path fast_path;
    const char *help;
};

extern const struct key_type_row key_types[];

INLINE const struct key_type_row *key_type_of(const struct key_part *part)
{
    return &key_types[part->type];
}

/* Takes padded text, for a part that is folded. The result lies in scratch. */
struct text key_fold(const struct key_part *part, struct buffer *scratch, struct text text);

/* Takes letters such as "nr". False if there are none, or one is unknown, or they conflict. */
bool key_flags_apply(struct key_part *part, struct text flags);

/* Appends the part's flags as they follow its name, such as ":nr"; nothing if it has none. */
void key_flags_print(struct buffer *out, const struct key_part *part);

struct key_flag {
    char letter;
    const char *help;
};

/* Every flag in turn, for --help and completion. After the last, the letter is 0. */
struct key_flag key_flag_at(size_t index);

/* For a message: "s, i, a, v, n, t and h", in new memory. */
char *key_flags_list(void);

INLINE bool key_flags_equal(const struct key_part *a, const struct key_part *b)
{
    return a->type == b->type && a->folded == b->folded && a->descending == b->descending;
}

#endif
