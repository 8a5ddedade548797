#include "csvload/unfinished.h"

#include <stdlib.h>
#include <xxhash.h>

enum { END_SIZE = 1024, HASH_DIGITS = 16 };

static uint64_t hash_range(const struct load *load, uint64_t start, size_t size)
{
    char bytes[END_SIZE];

    read_exactly(load->fd, load->path, bytes, size, start);
    return XXH3_64bits(bytes, size);
}

/* Percent-encoding lets any name into any database, between plain quotes. */
static void add_encoded(struct buffer *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        buffer_format(out, *c < ' ' || *c > '~' || strchr("%'\\", *c) ? "%%%02X" : "%c", *c);
}

/* The last part is not resolved, since a link may be pointed at the mended file. */
static char *absolute_name(const char *path)
{
    char *directory = directory_path(path), *resolved = realpath(directory, NULL);
    struct buffer name = {0};

    if (!resolved)
        die_errno("%s", directory);
    add_encoded(&name, strcmp(resolved, "/") == 0 ? "" : resolved);
    buffer_add_byte(&name, '/');
    add_encoded(&name, path + directory_of(path).size);
    free(directory);
    free(resolved);
    return buffer_string(&name);
}

/* /dev/stdin and /dev/fd/3 may lead to a regular file, but name a different one each time. */
static bool has_lasting_name(const char *path)
{
    return !is_stdin(path) && strcmp(path, "/dev/stdin") != 0 &&
           strncmp(path, "/dev/fd/", 8) != 0 && source_is_file(path);
}

void identify_file(struct load *load)
{
    uint64_t start = PIECES(load)->start, end = PIECES(load)[PIECE_COUNT(load) - 1].end;
    size_t size = min_size(end - start, END_SIZE);

    load->ledger.file_name =
        has_lasting_name(load->path) ? absolute_name(load->path) : format_string("-");
    load->ledger.file_ends =
        format_string("%016" PRIx64 "%016" PRIx64, hash_range(load, start, size),
                      hash_range(load, end - size, size));
}

/* A load of which some pieces are in and some are not. */
struct unfinished {
    const char *digest;
    uint64_t pieces, loaded, counted, rows; /* format 1 did not count a piece's rows */
    const char *ends;                       /* empty if only format 1 knew it */
    bool same_name, piped;
};

static struct unfinished next_unfinished(struct cells *cells)
{
    struct unfinished load = {cells_next(cells)};

    load.pieces = cells_next_number(cells);
    load.loaded = cells_next_number(cells);
    load.counted = cells_next_number(cells);
    load.rows = cells_next_number(cells);
    load.ends = cells_next(cells);
    load.same_name = cells_next_number(cells);
    load.piped = cells_next_number(cells);
    return load;
}

static bool may_be_changed_copy(const struct ledger *ledger, const struct unfinished *other)
{
    if (strlen(other->ends) != 2 * (size_t)HASH_DIGITS)
        return true;
    bool piped = is_stdin(ledger->file_name);
    bool shares_an_end = strncmp(other->ends, ledger->file_ends, HASH_DIGITS) == 0 ||
                         strcmp(other->ends + HASH_DIGITS, ledger->file_ends + HASH_DIGITS) == 0;
    return (other->same_name && !piped) || ((piped || other->piped) && shares_an_end);
}

static noreturn void refuse(const struct load *load, const struct unfinished *other)
{
    char *amount =
        other->counted == other->loaded
            ? format_string("%" PRIu64 " rows", other->rows)
            : format_string("%" PRIu64 " of %" PRIu64 " pieces", other->loaded, other->pieces);

    die("%s: %s, which has put %s in the table; loading it could double them. Either finish that "
        "load with the file as it was (--rejects FILE sets refused records aside), or empty the "
        "table, or delete the rows that would be doubled and run: DELETE FROM %s WHERE table_name "
        "= %s AND digest = '%s'",
        source_name(load->path),
        other->same_name && !is_stdin(load->ledger.file_name)
            ? "the file has changed since an unfinished load"
            : "this may be a changed copy of the file of an unfinished load",
        amount, load->ledger.table, load->ledger.key, other->digest);
}

void refuse_changed_file(const struct load *load, struct connection *connection)
{
    const struct ledger *ledger = &load->ledger;

    sql_must(connection,
             "SELECT digest, COUNT(*), COUNT(NULLIF(loaded, 0)), "
             "COUNT(CASE WHEN loaded <> 0 THEN row_count END), "
             "SUM(CASE WHEN loaded <> 0 THEN row_count END), MAX(file_ends), "
             "COUNT(CASE WHEN %s(file_name) = %s('%s') THEN 1 END), "
             "COUNT(CASE WHEN file_name = '-' THEN 1 END) "
             "FROM %s WHERE table_name = %s AND digest <> %s GROUP BY digest "
             "HAVING MIN(loaded) = 0 AND MAX(loaded) <> 0",
             load->backend->exactly, load->backend->exactly, ledger->file_name, ledger->table,
             ledger->key, ledger->digest);
    struct cells cells = cells_take(connection);
    while (cells_left(&cells)) {
        struct unfinished other = next_unfinished(&cells);
        bool put_rows_in = other.rows || other.counted < other.loaded;
        if (put_rows_in && may_be_changed_copy(ledger, &other))
            refuse(load, &other);
    }
    cells_free(&cells);
}
