/*
 * Where the last whole record of a block ends depends on every quote before it. Two shortcuts keep
 * that from costing a serial scan of the whole block, and both are exact: a block with no quote
 * ends at its last line end, and scanning can start at an anchor (see find_anchor).
 */
#include "lib/reader.h"

enum { ANCHOR_REACH = 4096, LOOK_AHEAD = 4096 };

struct text reader_ahead(const struct reader *reader)
{
    return text_from(buffer_text(&reader->ahead), reader->taken);
}

static size_t read_into(struct reader *reader, struct buffer *buffer, size_t room)
{
    size_t got = reader->ended ? 0 : reader->read(reader->context, buffer_room(buffer, room), room);

    buffer->size += got;
    reader->ended = got == 0;
    return got;
}

/* Moves the unconsumed bytes of ahead to offset gap, leaving room to put bytes back before them. */
static void drop_taken(struct reader *reader, size_t gap)
{
    size_t size = reader->ahead.size - reader->taken;

    buffer_room(&reader->ahead, gap);
    memmove(reader->ahead.data + gap, reader->ahead.data + reader->taken, size);
    reader->ahead.size = gap + size;
    reader->taken = 0;
}

bool reader_look_further(struct reader *reader)
{
    if (reader->taken)
        drop_taken(reader, 0);
    size_t room = max_size(LOOK_AHEAD, min_size(reader->ahead.size, MIB));
    return read_into(reader, &reader->ahead, room) > 0;
}

void reader_skip(struct reader *reader, size_t size)
{
    assert(size <= reader_ahead(reader).size);
    if (reader->line)
        reader->line +=
            count_lines(&reader->dialect, (struct text){reader_ahead(reader).data, size});
    reader->offset += size;
    reader->taken += size;
}

static void put_back(struct reader *reader, struct buffer *data, size_t from)
{
    struct text rest = text_from(buffer_text(data), from);

    if (rest.size == 0)
        return;
    if (reader->taken < rest.size)
        drop_taken(reader, rest.size);
    else
        reader->taken -= rest.size;
    memcpy(reader->ahead.data + reader->taken, rest.data, rest.size);
    data->size = from;
}

void reader_unread(struct reader *reader, struct buffer *data, struct block *block, size_t from)
{
    assert(block->start <= from && from <= block->end && block->end == data->size);
    struct text rest = text_from(buffer_text(data), from);

    if (reader->line)
        reader->line -= count_lines(&reader->dialect, rest);
    reader->offset -= rest.size;
    block->end = from;
    put_back(reader, data, from);
}

/* Reads until data has size bytes, or the stream ends or stalls. */
static void fill(struct reader *reader, struct buffer *data, size_t size)
{
    struct text ahead = reader_ahead(reader);
    size_t before = data->size;

    ahead.size = min_size(ahead.size, size - data->size);
    buffer_add(data, ahead);
    reader->taken += ahead.size;
    if (reader->taken == reader->ahead.size) {
        buffer_reset(&reader->ahead, 64 * KIB);
        reader->taken = 0;
    }
    while (data->size < size && !reader->ended) {
        if (data->size > before && reader->stalled && reader->stalled(reader->context))
            return;
        /* Reserve the whole block only once the input has proved to be large. */
        if (data->size >= 256 * KIB)
            buffer_reserve(data, size + 2);
        read_into(reader, data, min_size(size - data->size, 256 * KIB));
    }
}

static size_t after_last_line_end(const struct dialect *dialect, struct text text)
{
    size_t end = text.size;

    while (end && text.data[end - 1] != '\n' && !(dialect->bare_cr && text.data[end - 1] == '\r'))
        end--;
    return end;
}

/*
 * A quote between an ordinary byte and a separator either closes a field or is a stray one. Either
 * way the separator stands outside quotes. Returns the offset of such a separator, from 4 to 8 KiB
 * before the end, or else 0.
 */
static size_t find_anchor(const struct dialect *dialect, struct text text)
{
    size_t reach = ANCHOR_REACH;

    for (size_t at = text.size > 3 * reach ? text.size - reach : 0; at && reach; at--, reach--) {
        char before = text.data[at - 2], after = text.data[at];
        if (text.data[at - 1] == '"' && (unsigned char)before > '"' &&
            before != dialect->delimiter && (after == dialect->delimiter || after == '\n'))
            return at;
    }
    return 0;
}

/* The end of the last record that ends after from, or 0. A fault is left to the block's parser. */
static size_t scan_to_last_end(struct scan *scan, const struct dialect *dialect, struct text text,
                               size_t from)
{
    for (size_t end = from;;) {
        scan_records(scan, dialect, text_from(text, end), SCAN_WINDOW);
        bool endless = dialect->resume_after && text.size - end > MAX_RECORD_SIZE - MIB;
        bool broken = scan->fault && (scan->fault != FAULT_OPEN_QUOTE || endless);
        if (broken && !dialect->resume_after)
            return text.size;
        if (!broken && !scan->records)
            return end == from ? 0 : end;
        end += broken ? scan_fault_at(scan) : scan_size(scan);
        end += broken ? strcspn(text.data + end, dialect->resume_after) + 1 : 0;
    }
}

static size_t find_last_end(struct scan *scan, const struct dialect *dialect, struct text text,
                            bool has_quote)
{
    if (text.size && text.data[text.size - 1] == '\r')
        text.size--; /* its LF may be still to come */
    size_t end = after_last_line_end(dialect, text);
    if (!end || !has_quote || !dialect->quotes)
        return end;
    text.size = end;
    size_t anchor = find_anchor(dialect, text);
    end = anchor ? scan_to_last_end(scan, dialect, text, anchor) : 0;
    return end ? end : scan_to_last_end(scan, dialect, text, 0);
}

static enum fault refuse_long_record(struct scan *scan, struct text text, struct block *block)
{
    scan_records(scan, &block->dialect, text, 0);
    if (!scan->fault)
        return FAULT_LONG_RECORD;
    if (block->line)
        block->line += count_lines(&block->dialect, (struct text){text.data, scan_fault_at(scan)});
    return scan->fault == FAULT_OPEN_QUOTE ? FAULT_ENDLESS_QUOTE : scan->fault;
}

/* Counts the first end bytes of text as read. line_feeds is the number in the whole of text. */
static void advance(struct reader *reader, struct text text, size_t end, size_t line_feeds)
{
    if (reader->line && reader->dialect.bare_cr)
        reader->line += count_lines(&reader->dialect, (struct text){text.data, end});
    else if (reader->line)
        reader->line += line_feeds - count_lines(&reader->dialect, text_from(text, end));
    reader->offset += end;
}

enum fault reader_next(struct reader *reader, struct scan *scan, struct buffer *data, size_t target,
                       struct block *block)
{
    const size_t limit = MAX_RECORD_SIZE + 2, start = data->size;

    *block =
        (struct block){start, start, reader->name, reader->dialect, reader->line, reader->offset};
    for (size_t size = min_size(target, limit);;) {
        fill(reader, data, start + size);
        bool last = reader->ended && reader_ahead(reader).size == 0;
        if (last && data->size > start && data->data[data->size - 1] != '\n')
            buffer_add_byte(data, '\n');
        struct text text = text_from(buffer_text(data), start);
        struct census census = scan_path()->census(text);
        size_t end =
            last ? text.size : find_last_end(scan, &block->dialect, text, census.has_quote);
        if (end || last) {
            advance(reader, text, end, census.line_feeds);
            block->end = start + end;
            put_back(reader, data, block->end);
            return FAULT_NONE;
        }
        if (text.size >= limit)
            return refuse_long_record(scan, text, block);
        size = min_size(max_size(size, text.size + text.size / 2 + 1), limit);
    }
}

void reader_adopt(struct reader *reader, struct scan *scan, struct buffer *data, size_t from,
                  struct census census, struct block *block)
{
    struct text ahead = reader_ahead(reader);
    struct census before = scan_path()->census(ahead);

    if (ahead.size > from) {
        size_t size = data->size - from;
        buffer_extend(data, ahead.size - from);
        memmove(data->data + ahead.size, data->data + from, size);
        from = ahead.size;
    }
    size_t start = from - ahead.size;
    memcpy(data->data + start, ahead.data, ahead.size);
    reader->taken += ahead.size;

    struct text text = text_from(buffer_text(data), start);
    size_t end = find_last_end(scan, &reader->dialect, text, before.has_quote || census.has_quote);
    *block = (struct block){start,           start + end,  reader->name,
                            reader->dialect, reader->line, reader->offset};
    advance(reader, text, end, before.line_feeds + census.line_feeds);
    put_back(reader, data, block->end);
}

void reader_free(struct reader *reader)
{
    buffer_free(&reader->ahead);
    reader->taken = 0;
}
