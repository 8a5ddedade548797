#include "table/namesakes.h"

#include "key/fold.h"
#include "key/keymap.h"

#include <stdlib.h>

struct text loose_name(struct buffer *scratch, struct text name)
{
    return fold_case(scratch, text_trim(name));
}

static struct text name_of(const struct header *header, size_t column, bool loosely,
                           struct buffer *scratch)
{
    struct text name = header_name(header, column);

    return loosely ? loose_name(scratch, name) : name;
}

static void pair_by_name(const struct header *one, const struct header *other, size_t *partners,
                         bool loosely)
{
    size_t *next = allocate(other->columns, sizeof *next);
    bool *taken = allocate(other->columns, sizeof *taken);
    struct keymap firsts = {.value_size = sizeof(size_t)}; /* these and next are columns plus 1 */
    struct buffer scratch = {0};

    for (size_t column = 0; column < one->columns; column++)
        if (partners[column] != NO_PARTNER)
            taken[partners[column]] = true;
    for (size_t column = other->columns; column--;) {
        if (taken[column])
            continue;
        size_t name = keymap_add(&firsts, name_of(other, column, loosely, &scratch));
        size_t *first = keymap_value(&firsts, name);
        next[column] = *first;
        *first = column + 1;
    }
    for (size_t column = 0; column < one->columns; column++) {
        size_t name = keymap_find(&firsts, name_of(one, column, loosely, &scratch));
        size_t *first = name == NO_SUCH_KEY ? NULL : keymap_value(&firsts, name);
        if (partners[column] == NO_PARTNER && first && *first) {
            partners[column] = *first - 1;
            *first = next[*first - 1];
        }
    }
    keymap_free(&firsts);
    buffer_free(&scratch);
    free(taken);
    free(next);
}

void pair_namesakes(const struct header *one, const struct header *other, size_t *partners)
{
    pair_by_name(one, other, partners, false);
    pair_by_name(one, other, partners, true);
}
