/* Which columns make up a key and how each is ordered, from a list such as "STATE,-born:t". */
#ifndef KEY_SPEC_H
#define KEY_SPEC_H

#include "key/types.h"
#include "lib/header.h"

struct key_spec {
    struct key_part *parts;
    size_t count;
    bool whole_record; /* every field that the record has, unflagged, in place of parts */
};

enum lookup_status {
    LOOKUP_OK,
    LOOKUP_NO_SUCH_NAME,
    LOOKUP_NO_SUCH_NUMBER,
    LOOKUP_AMBIGUOUS,
    LOOKUP_BAD_FLAGS,
    LOOKUP_NAME_IS_VALUE, /* the word is that name */
};

struct lookup {
    enum lookup_status status;
    struct text word;  /* the one at fault */
    const char *shown; /* optional: lines to end the message with, which show where it stands */
};

/* The columns that words may refer to. With no header, they have only numbers. */
struct columns {
    const struct header *header;
    size_t count;
    /*
     * Optional: the header may really be a record, so a column given by number is refused if its
     * name is a number or a time under these rules.
     */
    const struct value_rules *doubting;
};

/* Whether a padded name or field reads as one, in one way or in two. */
bool is_number_or_time(const struct value_rules *rules, struct text text);

/* By exact name; else by a name that differs only in case and outer blanks; else by number. */
struct lookup column_find(struct columns columns, struct text word, size_t *column);

/* column_find for a word from a list, which may be in quotes. */
struct lookup column_find_listed(struct columns columns, struct text word, size_t *column);

/*
 * The first item of a list of columns, as it is written. A column's exact name needs no quotes:
 * if there is a column called a,b then that is the first item of a,b,c. Otherwise see value/list.h.
 */
struct text column_list_item(struct columns columns, struct text list);

/* Appends the parts of list to spec. */
struct lookup key_spec_add(struct key_spec *spec, struct columns columns, const char *list);
void key_spec_free(struct key_spec *spec);

#endif
