/*
 * --lttb: largest triangle, three buckets (Steinarsson, 2013). The first and last points are kept,
 * and the rest fall into N-2 buckets of equal count. Each bucket gives the point that makes the
 * largest triangle with the point kept before it and the mean of the next bucket.
 */
#include "csvresample/resample.h"

#include <math.h>

struct spot {
    double x, y;
    uint64_t record; /* its offset in the spool of records */
};

struct curve {
    struct spill spill;
    struct spool spots, records;
    struct spool_reader scout, chooser, writer;
    wide start;
};

static struct spot spot_at(struct spool_reader *reader, uint64_t index)
{
    struct spot spot;

    reader->offset = index * sizeof spot;
    memcpy(&spot, spool_read(reader, sizeof spot), sizeof spot);
    return spot;
}

static struct spot keep(struct curve *curve, struct spot spot, struct sink *out)
{
    struct text record;

    curve->writer.offset = spot.record;
    if (spool_read_text(&curve->writer, &record))
        sink_record(out, record);
    return spot;
}

static struct spot mean_of(struct curve *curve, uint64_t first, uint64_t end)
{
    struct spot sum = {0};

    for (uint64_t i = first; i < end; i++) {
        struct spot spot = spot_at(&curve->scout, i);
        sum.x += spot.x;
        sum.y += spot.y;
    }
    return (struct spot){sum.x / (double)(end - first), sum.y / (double)(end - first), 0};
}

static struct spot widest(struct curve *curve, uint64_t first, uint64_t end, struct spot before,
                          struct spot after)
{
    struct spot best = spot_at(&curve->chooser, first);
    double largest = -1;

    for (uint64_t i = first; i < end; i++) {
        struct spot spot = spot_at(&curve->chooser, i);
        double area = fabs((before.x - after.x) * (spot.y - before.y) -
                           (before.x - spot.x) * (after.y - before.y));
        if (area > largest) {
            largest = area;
            best = spot;
        }
    }
    return best;
}

/* Where a bucket begins; the last point is a bucket of its own. */
static uint64_t edge(uint64_t bucket, uint64_t count, uint64_t wanted)
{
    return min_size((uint64_t)((wide)bucket * (count - 2) / (wanted - 2)) + 1, count);
}

static void write_curve(struct curve *curve, uint64_t wanted, struct sink *out)
{
    uint64_t count = spool_size(&curve->spots) / sizeof(struct spot);

    spool_rewind(&curve->scout, &curve->spots);
    spool_rewind(&curve->chooser, &curve->spots);
    spool_rewind(&curve->writer, &curve->records);
    wanted = min_size(wanted, count);
    struct spot kept = count ? keep(curve, spot_at(&curve->chooser, 0), out) : (struct spot){0};
    for (uint64_t bucket = 0; bucket + 2 < wanted; bucket++) {
        uint64_t end = edge(bucket + 1, count, wanted);
        struct spot next = mean_of(curve, end, edge(bucket + 2, count, wanted));
        kept = keep(curve, widest(curve, edge(bucket, count, wanted), end, kept, next), out);
    }
    if (count > 1)
        keep(curve, spot_at(&curve->chooser, count - 1), out);
    spool_clear(&curve->spots);
    spool_clear(&curve->records);
}

void downsample(void *state)
{
    struct series *series = state;
    struct curve curve = {spill_with(series->table->settings->tmpdir, series->memory),
                          {&curve.spill},
                          {&curve.spill}};

    while (series_next(series)) {
        const struct sample *value = series->point->samples;
        if (series->new_id) {
            write_curve(&curve, series->request->lttb, series->out);
            curve.start = series->last;
        }
        if (value->size == 0)
            continue;
        struct spot spot = {
            (double)((long double)(series->last - curve.start) / (long double)UNIT_TICKS),
            (double)decimal_approximate(&value->value), spool_size(&curve.records)};
        memcpy(spool_extend(&curve.spots, sizeof spot), &spot, sizeof spot);
        spool_add_text(&curve.records, series_record(series));
    }
    write_curve(&curve, series->request->lttb, series->out);
    spool_free(&curve.spots);
    spool_free(&curve.records);
    spill_free(&curve.spill);
    buffer_free(&curve.scout.window);
    buffer_free(&curve.chooser.window);
    buffer_free(&curve.writer.window);
}
