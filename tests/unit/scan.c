/* Every scanner path, the reader and libcsv must read a generated file as it was meant. */
#include "framing.h"

#include <csv.h>

struct sample {
    struct dialect dialect;
    struct buffer file, truth;
    bool tricky; /* quoted fields hold whole records, and seldom end where an anchor could be */
};

static void add_blanks(struct sample *sample)
{
    for (size_t count = below(8) ? 0 : below(below(8) ? 3 : 140); count; count--)
        buffer_add_byte(&sample->file, sample->dialect.delimiter == '\t' || below(2) ? ' ' : '\t');
}

static void add_quoted(struct sample *sample, struct buffer *value)
{
    const char bytes[] = {'a', 'b', ' ', '"', '"', '\n', '\r', '\0', sample->dialect.delimiter};

    for (size_t count = below(below(10) ? 8 : 150); count; count--)
        buffer_add_byte(value, PICK(bytes));
    for (size_t count = sample->tricky ? below(below(20) ? 3 : 600) : 0; count; count--)
        buffer_add(value, text_of("x,\"y\",z\"\n\"w\";\n"));
    add_blanks(sample);
    size_t most = 2 * value->size + 2;
    sample->file.size +=
        csv_write(buffer_room(&sample->file, most), most, buffer_text(value).data, value->size);
    add_blanks(sample);
}

/* libcsv trims an unquoted field, so these have blanks only inside. */
static void add_unquoted(struct sample *sample, struct buffer *value)
{
    static const char *const pieces[] = {"a", "12", "9\"", "x\"\"", "b \"c", "\xe9", "d e"};

    for (size_t count = below(below(10) ? 4 : 40); count; count--)
        buffer_add(value, text_of(PICK(pieces)));
    if (!sample->dialect.quotes && below(2))
        buffer_set(value, text_of("\"open"));
    buffer_add(&sample->file, buffer_text(value));
}

static void add_record(struct sample *sample, size_t lead)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    static struct buffer value;

    for (size_t column = 0, columns = 2 + below(below(20) ? 4 : 70); column < columns; column++) {
        value.size = 0;
        if (column)
            buffer_add_byte(&sample->file, sample->dialect.delimiter);
        if (lead && !column) {
            memset(buffer_extend(&value, lead), 'p', lead);
            buffer_add(&sample->file, buffer_text(&value));
        } else if (sample->dialect.quotes && below(2)) {
            add_quoted(sample, &value);
        } else {
            add_unquoted(sample, &value);
        }
        note_field(&sample->truth, buffer_text(&value));
    }
    buffer_add(&sample->file, text_of(line_ends[below(2 + sample->dialect.bare_cr)]));
    note_record_end(&sample->truth);
}

/* The first field has lead bytes, which moves all the rest along. */
static void generate(struct sample *sample, size_t lead, size_t size)
{
    sample->dialect = (struct dialect){",,;\t|"[below(5)], below(8) != 0, below(3) == 0, false};
    sample->file.size = sample->truth.size = 0;
    for (; sample->file.size < size; lead = 0)
        add_record(sample, lead);
}

/* Ends the file with a faulty record, if the dialect has such a thing. */
static enum fault spoil(struct sample *sample)
{
    static const char *const records[] = {"\"never\nclosed\"\"\n", "\"a\"b\nc\n", "\"a\" \"b\"\n",
                                          " \"a\nb\"  c\n"};
    size_t choice = below(COUNT_OF(records));

    if (!sample->dialect.quotes)
        return FAULT_NONE;
    buffer_add(&sample->file, text_of(records[choice]));
    return choice ? FAULT_TEXT_AFTER_QUOTE : FAULT_OPEN_QUOTE;
}

static void on_field(void *data, size_t size, void *reading)
{
    note_field(reading, (struct text){data, size});
}

static void on_record(int terminator, void *reading)
{
    (void)terminator;
    note_record_end(reading);
}

static int is_space(unsigned char c)
{
    return c == ' ';
}

static void check_libcsv(const struct sample *sample)
{
    struct buffer reading = {0};
    struct csv_parser parser;

    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)sample->dialect.delimiter);
    if (sample->dialect.delimiter == '\t')
        csv_set_space_func(&parser, is_space);
    csv_parse(&parser, sample->file.data, sample->file.size, on_field, on_record, &reading);
    csv_fini(&parser, on_field, on_record, &reading);
    CHECK(text_equal(buffer_text(&reading), buffer_text(&sample->truth)));
    csv_free(&parser);
    buffer_free(&reading);
}

static void test_every_alignment(struct sample *sample)
{
    static struct buffer shifted;

    for (size_t round = 0; round < 64 * 100; round++) {
        generate(sample, round % 64, 600);
        subjects[0] = buffer_text(&sample->file);
        if (sample->dialect.quotes)
            check_libcsv(sample);
        enum fault fault = below(4) ? FAULT_NONE : spoil(sample);
        subjects[0] = padded_with(&shifted, buffer_text(&sample->file), "\"\n,"[below(3)]);
        check_paths(&sample->dialect, subjects[0], below(700), buffer_text(&sample->truth), fault);
    }
}

static void test_block_sizes(struct sample *sample, size_t size, size_t first, size_t stride)
{
    generate(sample, 0, size);
    enum fault fault = below(4) ? FAULT_NONE : spoil(sample);
    if (!fault && below(2))
        sample->file.size--; /* the last line end, or half of it */
    subjects[0] = buffer_text(&sample->file);
    for (size_t target = first; target <= size + 1; target += stride)
        check_blocks(&sample->dialect, subjects[0], target, 1 + below(2 * target),
                     buffer_text(&sample->truth), fault);
}

static void test_column_limit(void)
{
    const struct dialect comma = {',', true, false, false};
    struct buffer file = {0};
    struct scan scan = {0};

    for (size_t columns = MAX_COLUMNS - 1; columns <= MAX_COLUMNS + 130; columns++) {
        file.size = 0;
        memset(buffer_extend(&file, columns - 1), ',', columns - 1);
        buffer_add_byte(&file, '\n');
        scan_records(&scan, &comma, buffer_text(&file), SCAN_WINDOW);
        CHECK(scan.fault == (columns > MAX_COLUMNS ? FAULT_MANY_COLUMNS : FAULT_NONE));
        CHECK(scan.records == (columns <= MAX_COLUMNS));
    }
    scan_free(&scan);
    buffer_free(&file);
}

int main(void)
{
    static struct sample sample;

    test_every_alignment(&sample);
    for (size_t round = 0; round < 100; round++)
        test_block_sizes(&sample, 400, 1, 1);
    for (size_t round = 0; round < 40; round++) {
        sample.tricky = round % 2;
        test_block_sizes(&sample, 60 * KIB, 12 * KIB, 1021);
    }
    test_column_limit();
    return 0;
}
