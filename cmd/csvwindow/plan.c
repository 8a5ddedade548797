/* From the text of --add to additions, and the values that they need from each record. */
#include "csvwindow/window.h"

#include "value/list.h"

#include <stdlib.h>

static noreturn void refuse_item(const struct function *function, const char *wanted)
{
    die("%s in --add %s, as in %s", function->name, wanted, function->example);
}

static bool read_records(struct added_column *addition, const char *word)
{
    uint64_t records;

    if (read_positive(&records, word))
        return false;
    addition->records = records;
    return true;
}

static bool read_alpha(struct added_column *addition, const char *word)
{
    struct decimal alpha;

    if (!decimal_from_string(&alpha, text_of(word)))
        return false;
    addition->alpha = decimal_approximate(&alpha);
    return addition->alpha > 0 && addition->alpha <= 1;
}

static bool read_window(struct added_column *addition, const char *word)
{
    const struct duration *duration = &addition->duration;

    return read_records(addition, word) ||
           (!read_duration(&addition->duration, word) && !duration->bare &&
            (duration->ticks || duration->months));
}

/* word is NULL if the item has no parameter. */
static void read_parameter(struct added_column *addition, const char *word)
{
    const struct function *function = addition->function;

    switch (function->parameter) {
    case PARAMETER_NONE:
        if (word)
            refuse_item(function, "takes nothing more");
        break;
    case PARAMETER_DISTANCE:
        if (!read_records(addition, word ? word : "1"))
            refuse_item(function, "needs a number of records from 1");
        break;
    case PARAMETER_WINDOW:
        if (word && !read_window(addition, word))
            refuse_item(function, "needs for its window a duration above zero with a unit, or a "
                                  "number of records from 1");
        break;
    case PARAMETER_GAP:
        if (!word || read_duration(&addition->duration, word))
            refuse_item(function, "needs a duration");
        break;
    case PARAMETER_ALPHA:
        if (!word || !read_alpha(addition, word))
            refuse_item(function, "needs a weight above 0 and up to 1");
        break;
    }
}

/* Reads COL or COL:PARAMETER, and leaves the parameter in word. A name may hold colons itself. */
static struct lookup find_column(struct columns columns, struct text *word, size_t *column)
{
    struct text whole = *word;
    struct lookup lookup = column_find_listed(columns, whole, column);
    size_t after_colon = whole.size;

    while (after_colon && whole.data[after_colon - 1] != ':')
        after_colon--;
    word->data = NULL;
    if (!lookup.status || !after_colon)
        return lookup;
    *word = text_from(whole, after_colon);
    return column_find_listed(columns, (struct text){whole.data, after_colon - 1}, column);
}

static void find_source(struct request *request, struct added_column *addition)
{
    const struct function *function = addition->function;

    if (function->reading == READS_BYTES) {
        addition->source = BUFFER_COUNT(&request->copied, size_t);
        *BUFFER_PUSH(&request->copied, size_t) = addition->column;
    } else if (function->reading == READS_SAMPLE) {
        addition->source =
            aggregation_add_measure(&request->aggregation, function->operand, addition->column);
    }
    if (function->uses_tally) {
        addition->result.function = aggregate_named(function->name, &addition->result.argument);
        addition->result.measure = addition->source;
    }
}

static char *copy_of(struct text text)
{
    return format_string("%.*s", (int)text.size, text.data);
}

/* As in csvcalc: the column of exactly this name or, if the input has no header, of this number. */
static struct lookup find_place(struct columns columns, struct text name, size_t *place)
{
    *place = APPENDED;
    if (!columns.header && column_find(columns, name, place).status)
        *place = APPENDED;
    for (size_t column = 0; columns.header && column < columns.count; column++) {
        if (!text_equal(header_name(columns.header, column), name))
            continue;
        if (*place != APPENDED)
            return (struct lookup){LOOKUP_AMBIGUOUS, header_name(columns.header, column)};
        *place = column;
    }
    return (struct lookup){LOOKUP_OK};
}

static void insert_in_output_order(struct request *request, struct added_column addition)
{
    struct added_column *slot = BUFFER_PUSH(&request->additions, struct added_column);

    if (addition.place != APPENDED) {
        request->replacements++;
        addition.old_span = BUFFER_COUNT(&request->copied, size_t);
        *BUFFER_PUSH(&request->copied, size_t) = addition.place;
    }
    for (; slot > ADDITIONS(request) && slot[-1].place > addition.place; slot--)
        *slot = slot[-1];
    *slot = addition;
}

/* Reads NAME=FUNCTION[:COL][:PARAMETER], and moves rest to its end. */
static struct lookup add_item(struct request *request, struct columns columns, struct text *rest,
                              bool is_whole)
{
    struct text name = {rest->data, strcspn(rest->data, is_whole ? "=" : "=,")}, word = {0};
    struct added_column addition = {0};
    struct lookup lookup;

    if (rest->data[name.size] != '=' || text_trim(name).size == 0)
        die("%s in --add needs a name, as in was=lag:price", QUOTED(name));
    *rest = text_from(*rest, name.size + 1);
    size_t size = strcspn(rest->data, ":,");
    addition.function = function_named(text_trim((struct text){rest->data, size}));
    *rest = text_from(*rest, size);
    if (rest->data[0] == ':') {
        word = is_whole ? text_from(*rest, 1) : column_list_item(columns, text_from(*rest, 1));
        *rest = text_from(*rest, word.size + 1);
    }
    if (addition.function->reading && !word.data)
        refuse_item(addition.function, "needs a column");
    if (addition.function->reading &&
        (lookup = find_column(columns, &word, &addition.column)).status)
        return lookup;
    addition.parameter = word.data ? copy_of(text_trim(word)) : NULL;
    read_parameter(&addition, addition.parameter);
    if (addition.duration.text && !request->time)
        die("%s in --add has a duration, so name the time column with --time",
            addition.function->name);
    find_source(request, &addition);
    addition.name = copy_of(text_trim(name));
    lookup = find_place(columns, text_trim(name), &addition.place);
    insert_in_output_order(request, addition);
    return lookup;
}

/* The same for an item that may be in quotes as a whole, such as "total=sum:net, EUR". */
static struct lookup add_listed_item(struct request *request, struct columns columns,
                                     struct text *rest)
{
    if (rest->data[strspn(rest->data, " \t")] != '"')
        return add_item(request, columns, rest, false);

    struct buffer value = {0};
    struct text item = list_first(*rest, &value), bare = text_of(buffer_string(&value));
    struct lookup lookup = {add_item(request, columns, &bare, true).status, item};

    if (!lookup.status && bare.size)
        lookup.status = LOOKUP_NO_SUCH_NAME;
    *rest = text_from(*rest, item.size);
    buffer_free(&value);
    return lookup;
}

struct lookup plan_bind(struct request *request, struct columns columns)
{
    struct lookup lookup = {LOOKUP_OK};

    for (size_t i = 0; i < ADDITION_COUNT(request); i++) {
        free(ADDITIONS(request)[i].name);
        free(ADDITIONS(request)[i].parameter);
    }
    request->replacements = 0;
    request->additions.size = request->copied.size = request->aggregation.measures.size = 0;
    for (size_t i = 0; i < request->lists.count && !lookup.status; i++) {
        struct text rest = text_of(request->lists.items[i]);
        while (!(lookup = add_listed_item(request, columns, &rest)).status && rest.size)
            rest = text_from(rest, 1);
    }
    return lookup;
}
