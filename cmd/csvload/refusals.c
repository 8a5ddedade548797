#include "csvload/refusals.h"

#include "io/rejects.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Over the rejects file. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

struct refusal {
    struct place place;
    size_t reason, record, end; /* offsets in texts */
    bool written;
};

enum rejects_column { FILE_NAME, LINE, REASON, RECORD, REJECTS_COLUMNS };

static void add(struct refusals *refusals, struct place place, const char *preface,
                struct text reason, struct text record)
{
    struct refusal *refusal = BUFFER_PUSH(&refusals->items, struct refusal);

    *refusal = (struct refusal){place, refusals->texts.size};
    buffer_add(&refusals->texts, text_of(preface));
    buffer_add(&refusals->texts, reason);
    refusal->record = refusals->texts.size;
    buffer_add(&refusals->texts, record);
    refusal->end = refusals->texts.size;
}

void refusals_add(struct refusals *refusals, struct place place, const char *reason,
                  struct text record)
{
    add(refusals, place, "the database refuses this record: ", text_of(reason), record);
}

void refusals_add_malformed(struct refusals *refusals, struct place place, struct text reason,
                            struct text record)
{
    add(refusals, place, "", reason, record);
}

size_t refusals_count(const struct refusals *refusals)
{
    return BUFFER_COUNT(&refusals->items, struct refusal);
}

static struct text text_between(const struct refusals *refusals, size_t start, size_t end)
{
    return (struct text){refusals->texts.data + start, end - start};
}

/* Reads the rejects file with libcsv. */
struct search {
    struct refusals *refusals;
    struct buffer fields[REJECTS_COLUMNS];
    size_t count;
};

static void take_field(void *data, size_t size, void *context)
{
    struct search *search = context;

    if (search->count < REJECTS_COLUMNS)
        buffer_set(&search->fields[search->count], (struct text){data, size});
    search->count++;
}

static int compare_line(const void *line, const void *refusal)
{
    uint64_t a = *(const uint64_t *)line, b = ((const struct refusal *)refusal)->place.line;
    return (a > b) - (a < b);
}

static int compare_refusals(const void *a, const void *b)
{
    return compare_line(&((const struct refusal *)a)->place.line, b);
}

static void take_row(int terminator, void *context)
{
    struct search *search = context;
    struct refusals *refusals = search->refusals;
    struct buffer *fields = search->fields;
    uint64_t line = strtoull(buffer_string(&fields[LINE]), NULL, 10);
    struct refusal *refusal = bsearch(&line, refusals->items.data, refusals_count(refusals),
                                      sizeof *refusal, compare_line);

    (void)terminator;
    if (refusal && search->count == REJECTS_COLUMNS)
        refusal->written |=
            text_equal(buffer_text(&fields[FILE_NAME]), text_of(refusal->place.name)) &&
            text_equal(buffer_text(&fields[REASON]),
                       text_between(refusals, refusal->reason, refusal->record)) &&
            text_equal(buffer_text(&fields[RECORD]),
                       text_between(refusals, refusal->record, refusal->end));
    search->count = 0;
}

/* libcsv would trim the blanks of a bare field. */
static int is_never_space(unsigned char c)
{
    (void)c;
    return 0;
}

static void find_written(struct refusals *refusals, int fd, const char *path)
{
    struct search search = {refusals};
    struct csv_parser parser;
    char bytes[16 * KIB];
    ssize_t size;

    csv_init(&parser, 0);
    csv_set_space_func(&parser, is_never_space);
    while ((size = read(fd, bytes, sizeof bytes)) > 0)
        if (csv_parse(&parser, bytes, (size_t)size, take_field, take_row, &search) != (size_t)size)
            out_of_memory();
    if (size < 0)
        die_errno("%s", path);
    csv_free(&parser);
    for (size_t i = 0; i < REJECTS_COLUMNS; i++)
        buffer_free(&search.fields[i]);
}

void refusals_write(struct refusals *refusals, const struct settings *settings)
{
    const char *path = settings->rejects;
    struct stat status;

    if (refusals_count(refusals) == 0)
        return;
    qsort(refusals->items.data, refusals_count(refusals), sizeof(struct refusal), compare_refusals);
    pthread_mutex_lock(&lock);
    bool regular = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int fd = regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0)
        find_written(refusals, fd, path);
    for (size_t i = 0; i < refusals_count(refusals); i++) {
        const struct refusal *refusal = &BUFFER_ITEMS(&refusals->items, struct refusal)[i];
        if (!refusal->written)
            rejects_add(settings->rejects_file, refusal->place,
                        text_between(refusals, refusal->reason, refusal->record),
                        text_between(refusals, refusal->record, refusal->end));
    }
    rejects_flush(settings->rejects_file);
    if (fd >= 0 && ((fsync(fd) != 0 && errno != EINVAL) || close(fd) != 0))
        die_errno("%s: cannot write", path);
    pthread_mutex_unlock(&lock);
}

void refusals_free(struct refusals *refusals)
{
    buffer_free(&refusals->items);
    buffer_free(&refusals->texts);
}
