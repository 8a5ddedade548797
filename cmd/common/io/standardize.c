#include "io/standardize.h"

enum position { LINE_START, FIELD_START, IN_BARE_FIELD, IN_QUOTES, IN_COMMENT };

struct standardizer {
    struct source source;
    struct dialect dialect;
    struct text comment;
    bool backslash, settled, ended;
    enum position position;
    struct buffer made;
    size_t delivered;
};

/* Each of the take functions converts some of text, and returns how much: 0 if it must see more. */

static size_t take_line_start(struct standardizer *layer, struct text text)
{
    struct text comment = layer->comment;
    bool alike =
        comment.size && memcmp(text.data, comment.data, min_size(text.size, comment.size)) == 0;

    if (alike && text.size < comment.size && !layer->ended)
        return 0;
    layer->position = alike && text.size >= comment.size ? IN_COMMENT : FIELD_START;
    if (layer->position == IN_COMMENT && layer->dialect.keep_blank)
        buffer_add(&layer->made, comment);
    return 0;
}

static bool ends_line(const struct standardizer *layer, char byte)
{
    return byte == '\n' || (byte == '\r' && layer->dialect.bare_cr);
}

static size_t take_comment(struct standardizer *layer, struct text text)
{
    size_t size = 0;

    while (size < text.size && !ends_line(layer, text.data[size]))
        size++;
    if (size < text.size)
        layer->position = IN_BARE_FIELD;
    return size;
}

/* Up to and including the next line end or opening quote. */
static size_t take_unquoted(struct standardizer *layer, struct text text)
{
    enum position position = layer->position;
    size_t size = 0;

    while (size < text.size && position != LINE_START && position != IN_QUOTES) {
        char byte = text.data[size++];
        if (byte == layer->dialect.delimiter)
            position = FIELD_START;
        else if (ends_line(layer, byte))
            position = LINE_START;
        else if (position == FIELD_START && !is_blank(byte))
            position = byte == '"' && layer->dialect.quotes ? IN_QUOTES : IN_BARE_FIELD;
    }
    layer->position = position;
    buffer_add(&layer->made, (struct text){text.data, size});
    return size;
}

static size_t take_escape(struct standardizer *layer, struct text text)
{
    if (text.size == 1 && !layer->ended)
        return 0;
    bool quote = text.size > 1 && text.data[1] == '"';
    buffer_add(&layer->made, text_of(quote ? "\"\"" : "\\"));
    return quote || (text.size > 1 && text.data[1] == '\\') ? 2 : 1;
}

static size_t take_quoted(struct standardizer *layer, struct text text)
{
    const char escape = layer->backslash ? '\\' : '"';
    size_t size = 0;

    if (layer->backslash && text.data[0] == '\\')
        return take_escape(layer, text);
    while (size < text.size && text.data[size] != '"' && text.data[size] != escape)
        size++;
    /* The second of two quotes then opens the field again. */
    if (size < text.size && text.data[size] == '"') {
        layer->position = FIELD_START;
        size++;
    }
    buffer_add(&layer->made, (struct text){text.data, size});
    return size;
}

static size_t take(struct standardizer *layer, struct text text)
{
    switch (layer->position) {
    case LINE_START:
        return take_line_start(layer, text);
    case IN_COMMENT:
        return take_comment(layer, text);
    case IN_QUOTES:
        return take_quoted(layer, text);
    default:
        return take_unquoted(layer, text);
    }
}

static void convert_held(struct standardizer *layer)
{
    struct source *source = &layer->source;

    while (source->taken < source->held.size) {
        enum position before = layer->position;
        size_t size = take(layer, text_from(buffer_text(&source->held), source->taken));
        source->taken += size;
        if ((size == 0 && layer->position == before) ||
            (!layer->settled && layer->position == LINE_START))
            return;
    }
}

static size_t read_standardized(struct source *source, char *to, size_t room)
{
    struct standardizer *layer = (struct standardizer *)source;

    while (layer->delivered == layer->made.size) {
        layer->delivered = layer->made.size = 0;
        convert_held(layer);
        if (layer->made.size == 0 && layer->ended)
            return 0;
        if (layer->made.size == 0)
            layer->ended = !source_refill(source);
    }
    size_t size = min_size(room, layer->made.size - layer->delivered);
    memcpy(to, layer->made.data + layer->delivered, size);
    layer->delivered += size;
    return size;
}

static void release_standardizer(struct source *source)
{
    buffer_free(&((struct standardizer *)source)->made);
}

struct source *standardize_layer(struct source *below, struct dialect dialect, const char *comment,
                                 bool backslash)
{
    struct standardizer *layer = source_layer(below, sizeof *layer);

    layer->source.read = read_standardized;
    layer->source.release = release_standardizer;
    layer->dialect = dialect;
    layer->comment = text_of(comment ? comment : "");
    layer->backslash = backslash;
    return &layer->source;
}

void standardize_settle(struct source *layer, struct dialect dialect)
{
    ((struct standardizer *)layer)->dialect = dialect;
    ((struct standardizer *)layer)->settled = true;
}
