/* --gap with --sort: a session's row needs few of a record's fields, so only those are sorted. */
#include "calc/trim.h"
#include "csvresample/resample.h"

#include <stdlib.h>

/* One thread's. */
struct trimming {
    struct packer *packer;
    struct trimmer trimmer;
};

static void *begin(void *context, struct packer *packer, const struct cursor *first)
{
    const struct request *request = context;
    struct trimming *trimming = allocate(1, sizeof *trimming);

    (void)first;
    trimming->packer = packer;
    trimmer_start(&trimming->trimmer, &request->aggregation, offsetof(struct point, samples));
    for (size_t i = 0; i < request->time_columns.count; i++)
        trimmer_keep(&trimming->trimmer, request->time_columns.columns[i]);
    return trimming;
}

static void take(void *state)
{
    struct trimming *trimming = state;
    struct packer *packer = trimming->packer;

    for (struct cursor *cursor = packer->cursor; cursor->row < cursor->end; cursor->row++) {
        struct packed_row row = packer_row(packer);
        trim_row(&trimming->trimmer, &row);
        packer_add(packer, &row);
    }
}

static void end(void *state)
{
    struct trimming *trimming = state;

    trimmer_free(&trimming->trimmer);
    free(trimming);
}

struct reducer sessions_reducer(struct request *request)
{
    return (struct reducer){begin, take, end, request};
}
