#include "csvprofile/profile.h"

#include "key/batch_fields.h"
#include "table/pipeline.h"

#include <stdlib.h>

/* What one batch shows of a column. Its spellings point into the batch. */
struct part {
    struct survey survey; /* of all this thread's batches, so that text stays known as text */
    struct counts counts;
    struct range by_bytes, by_value;
    struct range *by_guess; /* as in struct column_profile */
};

struct profiler {
    struct profile *profile;
    struct stretch *stretch;
    struct part *parts;
    struct splitter splitter;
    struct buffer decoded; /* the batch's values that had quotes inside */
};

static size_t count_characters(struct text text)
{
    size_t count = text.size;

    for (; text.size >= 16; text = text_from(text, 16))
        count -= count_bits(bytes_between(text.data, 0x80, 0xbf));
    return count - count_bits(bytes_between(text.data, 0x80, 0xbf) & low_bits(text.size));
}

INLINE void tally_add(struct tally *tally, struct text text)
{
    tally->count++;
    if (UNLIKELY(text.size > tally->longest))
        tally->longest = max_size(tally->longest, count_characters(text));
}

static void tally_combine(struct tally *total, struct tally part)
{
    *total = (struct tally){total->count + part.count, max_size(total->longest, part.longest)};
}

/* A field's value, which lasts as long as the batch. */
INLINE struct text lasting_value(struct profiler *profiler, const struct fields *fields,
                                 size_t column)
{
    struct text value = field_value(fields, column);

    if (LIKELY(value.data != profiler->splitter.value.data))
        return value;
    char *copy = profiler->decoded.data + profiler->decoded.size;
    assert(profiler->decoded.size + value.size < profiler->decoded.capacity);
    buffer_add(&profiler->decoded, value);
    return (struct text){copy, value.size};
}

static void add_under_guesses(struct part *part, const struct value_rules *rules,
                              struct point point, enum kind kind)
{
    if (!part->by_guess) {
        part->by_guess = allocate(GUESSES, sizeof *part->by_guess);
        for (size_t guess = 0; guess < GUESSES; guess++)
            part->by_guess[guess] = part->by_value;
    }
    for (size_t guess = 0; guess < GUESSES; guess++)
        if (kind != KIND_IN_DOUBT || survey_guess(rules, point.spelled, guess, &point.value))
            range_add(&part->by_guess[guess], &point, BY_VALUE);
}

INLINE void add_value(struct part *part, const struct value_rules *rules, struct text text)
{
    struct point point = point_of(text);
    enum kind kind = survey_is_text(&part->survey)
                         ? KIND_TEXT
                         : survey_add(&part->survey, rules, text, &point.value);

    range_add(&part->by_bytes, &point, BY_BYTES);
    tally_add(kind == KIND_EMPTY ? &part->counts.words : &part->counts.values, text);
    if (kind == KIND_EMPTY || kind == KIND_TEXT)
        return;
    if (UNLIKELY(kind == KIND_IN_DOUBT || part->by_guess))
        add_under_guesses(part, rules, point, kind);
    else
        range_add(&part->by_value, &point, BY_VALUE);
}

static void take_column(struct profiler *profiler, const struct batch *batch, size_t column,
                        size_t view)
{
    const struct profile *profile = profiler->profile;
    const struct value_rules rules = profile->views.rules[view];
    const bool na_given = profile->table.settings->missing_words.data != NULL;
    struct part *part = &profiler->parts[column * profile->views.count + view];

    for (size_t row = 0; row < batch->count; row++) {
        struct fields fields = batch_fields(batch, row, &profiler->splitter);
        struct text text = lasting_value(profiler, &fields, column);
        if (text.size == 0 || (UNLIKELY(is_blank(text.data[0])) && text_trim(text).size == 0) ||
            (na_given && value_is_missing(&rules, text)))
            continue;
        add_value(part, &rules, text);
    }
}

static void append_values(struct column_profile *total, const struct part *part)
{
    if (part->by_guess && !total->by_guess) {
        total->by_guess = allocate(GUESSES, sizeof *total->by_guess);
        for (size_t guess = 0; guess < GUESSES; guess++)
            range_append(&total->by_guess[guess], &total->by_value.range, BY_VALUE);
    }
    if (!total->by_guess)
        range_append(&total->by_value, &part->by_value, BY_VALUE);
    for (size_t guess = 0; total->by_guess && guess < GUESSES; guess++)
        range_append(&total->by_guess[guess],
                     part->by_guess ? &part->by_guess[guess] : &part->by_value, BY_VALUE);
}

/* Also makes the part ready for the next batch. */
static void append_part(struct column_profile *total, struct part *part)
{
    survey_combine(&total->survey, &part->survey);
    tally_combine(&total->counts.values, part->counts.values);
    tally_combine(&total->counts.words, part->counts.words);
    range_append(&total->by_bytes, &part->by_bytes, BY_BYTES);
    append_values(total, part);
    free(part->by_guess);
    *part = (struct part){total->survey,
                          {{0, total->counts.values.longest}, {0, total->counts.words.longest}}};
}

static void append_in_turn(struct profiler *profiler, const struct batch *batch)
{
    struct profile *profile = profiler->profile;

    pthread_mutex_lock(&profile->lock);
    while (profile->rows != batch->rows_before)
        pthread_cond_wait(&profile->appended, &profile->lock);
    for (size_t i = 0; i < profile->width * profile->views.count; i++)
        append_part(&profile->columns[i], &profiler->parts[i]);
    profile->rows += batch->count;
    pthread_cond_broadcast(&profile->appended);
    pthread_mutex_unlock(&profile->lock);
}

static void *begin(void *context, struct stretch *stretch)
{
    struct profile *profile = context;
    struct profiler *profiler = allocate(1, sizeof *profiler);

    *profiler = (struct profiler){
        profile, stretch, allocate(profile->width * profile->views.count, sizeof(struct part))};
    return profiler;
}

static void work(void *state)
{
    struct profiler *profiler = state;
    const struct profile *profile = profiler->profile;
    struct cursor *cursor = &profiler->stretch->cursors[0];

    while (cursor_next_batch(cursor)) {
        const struct batch *batch = cursor->batch;
        profiler->decoded.size = 0;
        buffer_room(&profiler->decoded, batch->data.size * profile->views.count);
        for (size_t column = 0; column < profile->width; column++)
            for (size_t view = 0; view < profile->views.count; view++)
                take_column(profiler, batch, column, view);
        append_in_turn(profiler, batch);
    }
}

static void end(void *state)
{
    struct profiler *profiler = state;

    splitter_free(&profiler->splitter);
    buffer_free(&profiler->decoded);
    free(profiler->parts);
    free(profiler);
}

void profile_take(struct profile *profile, struct sink *out)
{
    struct pipeline pipeline = {
        {&profile->feed}, out, {begin, work, end, .independent_rows = true}, profile};

    profile->table.layout.keep_fields = true;
    profile->views = views_of(&profile->table.layout.rules);
    profile->width = profile->table.header.columns;
    profile->columns = allocate(profile->width * profile->views.count, sizeof *profile->columns);
    pthread_mutex_init(&profile->lock, NULL);
    pthread_cond_init(&profile->appended, NULL);
    pipeline_run(&pipeline);
}
