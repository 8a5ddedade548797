/* Which column of the left file goes with which of the right, and which are compared. */
#include "csvrecon/recon.h"
#include "table/find_header.h"
#include "table/namesakes.h"

#include <stdlib.h>

enum { LONGEST_LIST = 600 }; /* of columns in a message, in bytes */

const char *read_assignment(const struct table *table, const char *option, const char *text,
                            size_t *column)
{
    struct lookup first = {LOOKUP_OK, {0}};

    for (const char *sign = text; (sign = strchr(sign, '=')); sign++) {
        struct lookup lookup =
            column_find(table_columns(table), (struct text){text, (size_t)(sign - text)}, column);
        if (!lookup.status)
            return sign + 1;
        first = first.status ? first : lookup;
    }
    if (!first.status)
        die("%s needs a column, '=' and a value, not %s", option, QUOTED(text_of(text)));
    first.shown = format_string("; in %s, the left file's name comes before the '='", option);
    refuse_column(table->first_name, table_columns(table), first);
}

struct matching {
    struct recon *recon;
    const struct table *left, *right;
    bool *taken;        /* for each of the right's columns: it has a partner */
    bool *ignored;      /* likewise */
    size_t right_width; /* its columns before one that has no partner and must stay empty */
};

static void link(struct matching *matching, size_t left, size_t right)
{
    matching->recon->links[left].right = right;
    matching->taken[right] = true;
}

static void link_keys_and_renamed(struct matching *matching)
{
    const struct key_spec *keys = &matching->left->layout.keys;
    const struct words *renamings = &matching->recon->renamings;

    for (size_t i = 0; i < keys->count; i++) {
        link(matching, keys->parts[i].column, matching->right->layout.keys.parts[i].column);
        matching->recon->links[keys->parts[i].column].compared = false;
    }
    for (size_t i = 0; i < renamings->count; i++) {
        size_t left, right;
        const char *name = read_assignment(matching->left, "--map", renamings->items[i], &left);
        struct lookup lookup = column_find(table_columns(matching->right), text_of(name), &right);
        if (lookup.status && strchr(name, ',') && strchr(name, '='))
            lookup.shown = "; repeat --map for each pair of columns";
        if (lookup.status)
            refuse_column(matching->right->first_name, table_columns(matching->right), lookup);
        size_t partner = matching->recon->links[left].right;
        if (partner != right && (partner != NO_COLUMN || matching->taken[right]))
            die("--map %s names a column that a key or another --map has paired already; give "
                "each column one partner",
                renamings->items[i]);
        link(matching, left, right);
    }
}

static void link_by_name(struct matching *matching)
{
    size_t count = matching->recon->columns, *partners = allocate(count, sizeof *partners);

    for (size_t left = 0; left < count; left++) {
        size_t right = matching->recon->links[left].right;
        partners[left] = right == NO_COLUMN ? NO_PARTNER : right;
    }
    pair_namesakes(&matching->left->header, &matching->right->header, partners);
    for (size_t left = 0; left < count; left++)
        if (partners[left] != NO_PARTNER)
            link(matching, left, partners[left]);
    free(partners);
}

static void link_by_position(struct matching *matching)
{
    size_t count = min_size(matching->recon->columns, matching->right->header.columns);

    for (size_t column = 0; column < count; column++)
        if (matching->recon->links[column].right == NO_COLUMN && !matching->taken[column])
            link(matching, column, column);
}

/* A name may be on either side; a number is the left's, unless only the right has it. */
static void ignore(struct matching *matching, const char *list)
{
    struct columns left = table_columns(matching->left), right = table_columns(matching->right);

    for (struct text rest = text_of(list), word;; rest = text_from(rest, word.size + 1)) {
        size_t column;
        word = column_list_item(left, rest);
        word.size = max_size(word.size, column_list_item(right, rest).size);
        struct lookup lookup = column_find_listed(left, word, &column);
        if (!lookup.status)
            matching->recon->links[column].compared = false;
        if (!column_find_listed((struct columns){right.header, lookup.status ? right.count : 0},
                                word, &column)
                 .status)
            matching->ignored[column] = true;
        else if (lookup.status)
            refuse_column(matching->left->first_name, left, lookup);
        if (word.size == rest.size)
            return;
    }
}

/* Adds a column with no partner to the list of those that its file alone has. */
static void note_lone_column(struct buffer *list, const struct table *has, size_t column,
                             const struct table *lacks)
{
    size_t namesake;

    if (!has->settings->no_header &&
        !column_find(table_columns(lacks), header_name(&has->header, column), &namesake).status)
        die("the column %s of %s has no partner, since that of %s is paired with another; give "
            "the keys by name, or use --map or --ignore",
            table_column_label(has, column).string, has->first_name, lacks->first_name);
    if (list->size < LONGEST_LIST)
        buffer_format(list, "%s%s", list->size ? ", " : "", table_column_label(has, column).string);
    else if (list->data[list->size - 1] != '.')
        buffer_format(list, ", ...");
}

static noreturn void refuse_lone_columns(const struct pair *pair, struct buffer lone[SIDES])
{
    const char *paths[SIDES] = {[LEFT] = pair->left.path, [RIGHT] = pair->right.path};
    struct buffer what = {0};

    for (size_t side = 0; side < SIDES; side++)
        if (lone[side].size)
            buffer_format(&what, "%sonly %s has %s", what.size ? ", and " : "",
                          source_name(paths[side]), buffer_string(&lone[side]));
    die("the columns differ: %s; leave each out with --ignore, or pair it with --map LEFT=RIGHT",
        what.data);
}

bool is_trailing_column(const struct table *table, size_t column)
{
    return !table->settings->no_header && column + 1 == table->header.columns &&
           header_name(&table->header, column).size == 0;
}

static void check_all_linked(struct matching *matching)
{
    struct pair *pair = &matching->recon->pair;
    struct buffer lone[SIDES] = {0};

    for (size_t column = 0; column < matching->recon->columns; column++) {
        struct link *each = &matching->recon->links[column];
        if (each->right != NO_COLUMN && matching->ignored[each->right])
            each->compared = false;
        if (each->right == NO_COLUMN && each->compared &&
            !is_trailing_column(matching->left, column))
            note_lone_column(&lone[LEFT], matching->left, column, matching->right);
    }
    for (size_t column = 0; column < matching->right->header.columns; column++) {
        if (matching->taken[column] || matching->ignored[column])
            continue;
        if (!is_trailing_column(matching->right, column))
            note_lone_column(&lone[RIGHT], matching->right, column, matching->left);
        matching->right_width = min_size(matching->right_width, column);
    }
    if (lone[LEFT].size || lone[RIGHT].size)
        refuse_lone_columns(pair, lone);
}

/* Fills in the links, and returns how many fields the right's records may have. */
static size_t make_links(struct recon *recon, const struct table *left, const struct table *right)
{
    struct matching matching = {recon,
                                left,
                                right,
                                allocate(right->header.columns, sizeof(bool)),
                                allocate(right->header.columns, sizeof(bool)),
                                right->layout.width};

    recon->columns = left->header.columns;
    recon->links = allocate(recon->columns, sizeof *recon->links);
    for (size_t column = 0; column < recon->columns; column++)
        recon->links[column] = (struct link){.right = NO_COLUMN, .compared = true};
    link_keys_and_renamed(&matching);
    (left->settings->no_header ? link_by_position : link_by_name)(&matching);
    for (size_t i = 0; i < recon->ignored.count; i++)
        ignore(&matching, recon->ignored.items[i]);
    check_all_linked(&matching);
    read_tolerances(recon, left);
    free(matching.taken);
    free(matching.ignored);
    return matching.right_width;
}

void check_columns(const struct recon *recon, const struct table *left, const struct table *right)
{
    struct recon trial = *recon;

    make_links(&trial, left, right);
    for (size_t column = 0; column < trial.columns; column++)
        buffer_free(&trial.links[column].exact_tolerance.digits);
    free(trial.links);
    buffer_free(&trial.tolerant_columns);
}

void link_columns(struct recon *recon)
{
    struct table *left = &recon->pair.left.table, *right = &recon->pair.right.table;

    right->layout.width = make_links(recon, left, right);
    apply_translations(recon);
    apply_tolerances(recon);

    recon->same_bytes_agree = left->header.dialect.delimiter == right->header.dialect.delimiter &&
                              left->header.dialect.quotes == right->header.dialect.quotes &&
                              recon->columns == right->header.columns;
    for (size_t column = 0; column < recon->columns; column++)
        recon->same_bytes_agree &=
            recon->links[column].right == column && !recon->links[column].translation;
}
