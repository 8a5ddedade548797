#include "common/keylist.h"

#include "common/report.h"

#include <strings.h>

struct item {
    bool dashed;
    struct text name, flags; /* the flags have their colon */
};

/* A name with a comma comes apart here, and join puts it together again. */
static struct buffer items_of(const struct words *keys)
{
    struct buffer items = {0};

    for (size_t i = 0; i < keys->count; i++) {
        for (const char *rest = keys->items[i];; rest++) {
            bool dashed = *rest == '-';
            size_t size = strcspn(rest += dashed, ","), end = size;
            while (end && strchr("sivntr", rest[end - 1]))
                end--;
            end = end && end < size && rest[end - 1] == ':' ? end - 1 : size;
            *BUFFER_PUSH(&items, struct item) =
                (struct item){dashed, {rest, end}, {rest + end, size - end}};
            if (!*(rest += size))
                break;
        }
    }
    return items;
}

static struct words join(struct buffer items)
{
    static struct words lists; /* owns them */
    struct buffer list = {0};
    struct words keys = {0};

    for (size_t i = 0; i < BUFFER_COUNT(&items, struct item); i++) {
        const struct item *item = BUFFER_ITEMS(&items, struct item) + i;
        buffer_format(&list, "%s%s%.*s%.*s", i ? "," : "", item->dashed ? "-" : "",
                      (int)item->name.size, item->name.data, (int)item->flags.size,
                      item->flags.data);
    }
    buffer_free(&items);
    words_add(&keys, list.data);
    words_add(&lists, list.data);
    words_add(&lists, keys.storage.data);
    return keys;
}

struct words keylist_inherit_flags(const struct words *keys, const struct words *model)
{
    struct buffer items = items_of(keys), models = items_of(model);

    for (size_t i = 0; items.size == models.size && i < BUFFER_COUNT(&items, struct item); i++) {
        struct item *item = BUFFER_ITEMS(&items, struct item) + i,
                    like = BUFFER_ITEMS(&models, struct item)[i];
        if (!item->dashed && item->flags.size == 0)
            *item = (struct item){like.dashed, item->name, like.flags};
    }
    buffer_free(&models);
    return join(items);
}

struct words keylist_rename(const struct words *keys, const struct words *renamings)
{
    struct buffer items = items_of(keys);

    for (size_t i = 0; i < BUFFER_COUNT(&items, struct item); i++) {
        struct text *name = &BUFFER_ITEMS(&items, struct item)[i].name, old = text_trim(*name);
        for (size_t j = 0; j < renamings->count; j++)
            if (strncasecmp(renamings->items[j], old.data, old.size) == 0 &&
                renamings->items[j][old.size] == '=')
                *name = text_of(renamings->items[j] + old.size + 1);
    }
    return join(items);
}

struct words keylist_end_in_time(const struct words *keys)
{
    struct buffer items = items_of(keys);
    struct item *last = BUFFER_ITEMS(&items, struct item) + BUFFER_COUNT(&items, struct item) - 1;

    if (last->flags.size == 0)
        last->flags = text_of(":t");
    return join(items);
}
