#include "key/keylist.h"

#include "sys/report.h"

void keylist_split(struct words *items, const struct words *lists, struct columns columns)
{
    for (size_t i = 0; i < lists->count; i++) {
        for (struct text rest = text_of(lists->items[i]), item;;
             rest = text_from(rest, item.size + 1)) {
            item = column_list_item(columns, rest);
            words_add(items, format_string("%.*s", (int)item.size, item.data));
            if (item.size == rest.size)
                break;
        }
    }
}

/* Whether the list reads as the first count parts of the spec. */
static bool reads_back(struct buffer *list, const struct key_spec *spec, size_t count,
                       struct columns columns)
{
    struct key_spec read = {0};
    bool same = !key_spec_add(&read, columns, buffer_string(list)).status && read.count == count;

    for (size_t i = 0; same && i < count; i++)
        same = read.parts[i].column == spec->parts[i].column &&
               key_flags_equal(&read.parts[i], &spec->parts[i]);
    key_spec_free(&read);
    return same;
}

/*
 * A key goes by its name, unless that is empty or repeated, or with its flags names another column.
 * It then goes by its number, with as many leading zeros as keep that from being a name too.
 */
static void add_item(struct buffer *list, const struct key_spec *spec, size_t index,
                     struct columns columns)
{
    const struct key_part *part = &spec->parts[index];
    size_t start = list->size;

    if (columns.header)
        buffer_add(list, header_name(columns.header, part->column));
    for (int width = 1;; width++) {
        if (list->size > start) {
            key_flags_print(list, part);
            if (reads_back(list, spec, index + 1, columns))
                return;
        }
        list->size = start;
        buffer_format(list, "%0*zu", width, part->column + 1);
    }
}

char *keylist_of(const struct key_spec *spec, struct columns columns)
{
    struct buffer list = {0};

    columns.count = MAX_COLUMNS; /* with -H, a key may lie beyond the first record */
    for (size_t i = 0; i < spec->count; i++) {
        if (i)
            buffer_add_byte(&list, ',');
        add_item(&list, spec, i, columns);
    }
    return buffer_string(&list);
}
