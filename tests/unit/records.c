/*
 * records [-H] DELIMITER FILE: prints what the public interface reads, as LINE:[FIELD][FIELD]...
 * With no arguments, it checks quoting, and that the header's parser agrees with the scanner.
 */
#include "check.h"
#include "lib/csvtape.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static void print_record(const struct csvtape *csv)
{
    printf("%" PRIu64 ":", csvtape_line(csv));
    for (size_t column = 0, size; column < csvtape_count(csv); column++) {
        const char *value = csvtape_field(csv, column, &size);
        CHECK(value[size] == '\0');
        putchar('[');
        for (size_t at = 0; at < size; at++)
            putchar(value[at] == '\n'   ? '$'
                    : value[at] == '\r' ? '^'
                    : value[at]         ? value[at]
                                        : '@');
        putchar(']');
    }
    putchar('\n');
    fflush(stdout);
    CHECK(*csvtape_field(csv, csvtape_count(csv), NULL) == '\0');
}

static void print_file(bool has_header, char delimiter, const char *path)
{
    struct csvtape *csv =
        strcmp(path, "-") ? csvtape_open(path, delimiter) : csvtape_open_fd(0, delimiter);
    if (!csv) {
        puts(strerror(errno));
        return;
    }
    int status = has_header ? csvtape_header(csv) : csvtape_next(csv);
    for (; status > 0; status = csvtape_next(csv))
        print_record(csv);
    CHECK(csvtape_next(csv) == status && csvtape_count(csv) == 0);
    CHECK((csvtape_error(csv) != NULL) == (status < 0));
    if (status < 0)
        puts(csvtape_error(csv));
    csvtape_close(csv);
}

static struct csvtape *open_text(struct text text, char delimiter, int ends[2])
{
    CHECK(pipe(ends) == 0 && write(ends[1], text.data, text.size) == (ssize_t)text.size);
    close(ends[1]);
    return csvtape_open_fd(ends[0], delimiter);
}

static struct text value_at(const struct csvtape *csv, size_t column)
{
    struct text value;

    value.data = csvtape_field(csv, column, &value.size);
    return value;
}

static void add_noise(struct buffer *text)
{
    static const char bytes[] = {'a', 'a', '"', '"', '"', ',', ';', ' ', '\t', '\n'};

    for (size_t count = below(12); count; count--)
        buffer_add_byte(text, PICK(bytes));
}

static void check_quoted_value_reads_back(struct text value, char delimiter)
{
    char line[64] = {'k', delimiter}, cut[4];
    size_t size = csvtape_quote(line + 2, sizeof line - 2, value.data, value.size, delimiter);
    int ends[2];

    CHECK(csvtape_quote(NULL, 0, value.data, value.size, delimiter) == size);
    CHECK(csvtape_quote(cut, sizeof cut, value.data, value.size, delimiter) == size);
    CHECK(strlen(cut) == min_size(size, 3) && strncmp(cut, line + 2, 3) == 0);
    struct csvtape *csv = open_text(text_of(line), delimiter, ends);
    CHECK(csvtape_next(csv) == 1 && csvtape_count(csv) == 2 && text_equal(value_at(csv, 1), value));
    CHECK(csvtape_header(csv) == -1);
    csvtape_close(csv);
    CHECK(close(ends[0]) == 0);
}

/* libcsv reads the line as a header, and the scanner reads it as the record below one. */
static void check_header_reads_as_record(struct text both, size_t second, char delimiter)
{
    int ends[2][2];
    struct csvtape *header = open_text(text_from(both, second), delimiter, ends[0]);
    struct csvtape *record = open_text(both, delimiter, ends[1]);

    CHECK(csvtape_header(record) == 1 && csvtape_column(record, "x") == 0);
    CHECK(csvtape_header(header) == csvtape_next(record));
    CHECK(csvtape_count(header) == csvtape_count(record));
    for (size_t column = 0; column < csvtape_count(header); column++)
        CHECK(text_equal(value_at(header, column), value_at(record, column)));
    if (csvtape_error(header))
        CHECK(!strcmp(strchr(csvtape_error(header), ':'), strchr(csvtape_error(record), ':')));
    csvtape_close(header);
    csvtape_close(record);
    close(ends[0][0]);
    close(ends[1][0]);
}

int main(int argc, char **argv)
{
    static const char delimiters[] = {',', ';', '\t', ' '};
    struct buffer text = {0};

    if (argc > 2) {
        print_file(argc == 3, argv[argc - 2][0], argv[argc - 1]);
        return 0;
    }
    for (size_t round = 0; round < 5000; round++) {
        char delimiter = PICK(delimiters);
        buffer_set(&text, text_of((char[]){'x', '\n', 'k', delimiter, '\0'}));
        add_noise(&text);
        subjects[0] = buffer_text(&text);
        check_quoted_value_reads_back(text_from(subjects[0], 4), delimiter);
        check_header_reads_as_record(subjects[0], 2, delimiter);
    }
    buffer_free(&text);
    return 0;
}
