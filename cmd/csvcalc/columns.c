#include "csvcalc/columns.h"

#include "value/list.h"

#include <stdlib.h>

static void add_name(struct header *names, struct text name)
{
    buffer_add(&names->names, name);
    *BUFFER_PUSH(&names->name_ends, size_t) = names->names.size;
    names->columns++;
}

struct columns columns_of(struct plan *plan)
{
    struct header *names = &plan->names;

    names->columns = names->names.size = names->name_ends.size = 0;
    for (size_t i = 0; i < plan_width(plan); i++)
        add_name(names, plan_columns(plan)[i].name);
    return (struct columns){names, names->columns};
}

/* An item of --select or --drop: a column, or a range such as 2-5, 3- or lat-speed. */
static struct lookup find_range(struct columns columns, struct text item, size_t *first,
                                size_t *last)
{
    struct lookup lookup = column_find_listed(columns, item, first), whole = lookup;

    *last = *first;
    for (size_t at = 1; at < item.size && lookup.status && whole.status == LOOKUP_NO_SUCH_NAME;
         at++) {
        struct text after = text_from(item, at + 1);
        if (item.data[at] != '-')
            continue;
        *last = columns.count - 1;
        lookup = column_find_listed(columns, (struct text){item.data, at}, first);
        if (!lookup.status && after.size)
            lookup = column_find_listed(columns, after, last);
    }
    return lookup.status == LOOKUP_NO_SUCH_NAME ? whole : lookup;
}

/* Appends a size_t for each column that the lists name. */
static struct lookup find_listed(struct columns columns, const struct words *lists,
                                 struct buffer *indexes)
{
    for (size_t i = 0; i < lists->count; i++) {
        for (struct text rest = text_of(lists->items[i]), item;;
             rest = text_from(rest, item.size + 1)) {
            size_t first = 0, last = 0;
            item = column_list_item(columns, rest);
            struct lookup lookup = find_range(columns, item, &first, &last);
            if (lookup.status)
                return lookup;
            for (; first != last; first = first < last ? first + 1 : first - 1)
                *BUFFER_PUSH(indexes, size_t) = first;
            *BUFFER_PUSH(indexes, size_t) = last;
            if (item.size == rest.size)
                break;
        }
    }
    return FOUND;
}

struct lookup pick_columns(struct plan *plan)
{
    bool selecting = plan->select.count > 0;
    struct buffer indexes = {0}, picked = {0};
    bool *dropped = allocate(plan_width(plan) + 1, sizeof *dropped);
    struct lookup lookup =
        find_listed(columns_of(plan), selecting ? &plan->select : &plan->drop, &indexes);

    for (size_t i = 0; i < BUFFER_COUNT(&indexes, size_t); i++) {
        size_t index = BUFFER_ITEMS(&indexes, size_t)[i];
        dropped[index] = true;
        if (selecting)
            *BUFFER_PUSH(&picked, struct output_column) = plan_columns(plan)[index];
    }
    for (size_t index = 0; !selecting && index < plan_width(plan); index++)
        if (!dropped[index])
            *BUFFER_PUSH(&picked, struct output_column) = plan_columns(plan)[index];
    buffer_free(&plan->columns);
    plan->columns = picked;
    buffer_free(&indexes);
    free(dropped);
    return lookup;
}

/* OLD=NEW. Either may hold a = too, so OLD is the shortest start that names a column. */
static struct lookup rename_column(struct plan *plan, struct columns columns, struct text item)
{
    struct lookup first = FOUND;
    struct buffer name = {0};
    size_t index;

    for (size_t at = 0; at < item.size; at++) {
        if (item.data[at] != '=')
            continue;
        struct lookup lookup = column_find_listed(columns, (struct text){item.data, at}, &index);
        if (lookup.status) {
            first = first.status ? first : lookup;
            continue;
        }
        struct text new = text_from(item, at + 1);
        bool is_one_item = list_first(new, &name).size == new.size;
        plan_columns(plan)[index].name =
            arena_copy(&plan->program.arena, is_one_item ? buffer_text(&name) : new);
        plan_columns(plan)[index].renamed = true;
        buffer_free(&name);
        return FOUND;
    }
    if (!first.status)
        die("--rename needs OLD=NEW, not %s", QUOTED(item));
    return first;
}

/* The first OLD=NEW of a list. A comma ends it only if there is a = both before and after. */
static struct text first_renaming(struct text list)
{
    for (size_t end = 0;; end++) {
        end += list_first(text_from(list, end), NULL).size;
        struct text rest = text_from(list, end);
        if (!memchr(rest.data, '=', rest.size))
            return list;
        if (memchr(list.data, '=', end))
            return (struct text){list.data, end};
    }
}

/* Every OLD is a name from before any renaming, so that two can be swapped. */
struct lookup rename_columns(struct plan *plan)
{
    const struct columns columns = columns_of(plan);
    struct lookup lookup = FOUND;

    for (size_t i = 0; i < plan->rename.count && !lookup.status; i++) {
        for (struct text rest = text_of(plan->rename.items[i]), item;;
             rest = text_from(rest, item.size + 1)) {
            item = first_renaming(rest);
            lookup = rename_column(plan, columns, item);
            if (lookup.status || item.size == rest.size)
                break;
        }
    }
    return lookup;
}
