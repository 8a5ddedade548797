#include "csvload/study.h"

#include "cli/budget.h"
#include "table/diagnose.h"
#include "table/feed.h"

#include <stdatomic.h>
#include <stdlib.h>

/* One pass. Each thread adds rows to findings of its own, and combines them with the total. */
struct pass {
    struct load *load;
    size_t size; /* of the findings, which start as zeros */
    /* Returns false if no further row can change them. */
    bool (*add_row)(const struct pass *, void *findings, const struct cursor *,
                    const struct fields *);
    void (*combine)(const struct pass *, void *total, const void *part);
    struct views views;

    void *total;
    size_t block_size;
    atomic_size_t next_piece;
    pthread_mutex_t lock;
};

static size_t width(const struct pass *pass)
{
    return pass->load->table.header.columns;
}

static bool take_piece(const struct pass *pass, const struct piece *piece, void *findings)
{
    struct splitter splitter = {0};
    struct feed feed;
    bool goes_on = true;

    open_piece(&feed, pass->load, piece, pass->block_size);
    while (goes_on && cursor_next(&feed.cursor)) {
        struct fields fields = cursor_fields(&feed.cursor, &splitter);
        goes_on = pass->add_row(pass, findings, &feed.cursor, &fields);
    }
    feed_close(&feed);
    splitter_free(&splitter);
    return goes_on;
}

static void *take_pieces(void *context)
{
    struct pass *pass = context;
    const struct load *load = pass->load;
    void *findings = allocate(1, pass->size);

    for (size_t number; (number = pass->next_piece++) < PIECE_COUNT(load);)
        if (!take_piece(pass, &PIECES(load)[number], findings))
            pass->next_piece = PIECE_COUNT(load);
    pthread_mutex_lock(&pass->lock);
    pass->combine(pass, pass->total, findings);
    pthread_mutex_unlock(&pass->lock);
    free(findings);
    return NULL;
}

/* Returns the findings, in new memory. */
static void *run_pass(struct pass *pass)
{
    const struct load *load = pass->load;
    size_t jobs = clamp_size(PIECE_COUNT(load), 1, load->settings->jobs);

    pass->total = allocate(1, pass->size);
    pass->block_size = clamp_size(budget_share(load->settings->memory, SHARE_LOAD_BLOCKS) / jobs,
                                  64 * KIB, 256 * KIB);
    pthread_mutex_init(&pass->lock, NULL);
    for (size_t number = 0; number < PIECE_COUNT(load); number++)
        progress_expect(PIECES(load)[number].end - PIECES(load)[number].start);
    threads_run(jobs, take_pieces, pass);
    check_unchanged(load);
    return pass->total;
}

/* The findings of study_kinds are a struct survey for each view of each column. */
static bool add_kinds(const struct pass *pass, void *findings, const struct cursor *cursor,
                      const struct fields *fields)
{
    struct survey *survey = findings;
    struct decimal value;
    bool some_may_have_types = false;

    (void)cursor;
    for (size_t column = 0; column < width(pass); column++) {
        for (size_t view = 0; view < pass->views.count; view++, survey++) {
            if (survey_is_text(survey))
                continue;
            survey_add(survey, &pass->views.rules[view], field_value(fields, column), &value);
            some_may_have_types = true;
        }
    }
    return some_may_have_types;
}

static void combine_kinds(const struct pass *pass, void *total, const void *part)
{
    for (size_t i = 0; i < width(pass) * pass->views.count; i++)
        survey_combine((struct survey *)total + i, (const struct survey *)part + i);
}

struct verdict *study_kinds(struct load *load)
{
    struct pass pass = {load, 0, add_kinds, combine_kinds, views_of(&load->table.layout.rules)};
    struct verdict *verdicts = allocate(width(&pass), sizeof *verdicts);

    pass.size = width(&pass) * pass.views.count * sizeof(struct survey);
    struct survey *surveys = run_pass(&pass);
    for (size_t column = 0; column < width(&pass); column++) {
        struct verdict *verdict = &verdicts[column];
        verdict->kind = KIND_TEXT;
        for (size_t view = 0; view < pass.views.count && verdict->kind == KIND_TEXT; view++)
            *verdict = survey_verdict(&surveys[column * pass.views.count + view]);
        if (verdict->needs)
            die("%s: the values of column %s do not show how they are to be read; give %s, or "
                "--all-text",
                load->table.first_name, table_column_label(&load->table, column).string,
                verdict->needs);
    }
    free(surveys);
    return verdicts;
}

/* The findings of study_readings are one of these for each column. */
struct evidence {
    unsigned clues;
    enum fault doubt; /* of the first value that reads two ways */
    struct place place;
    struct excerpt value;
};

static bool add_evidence(const struct pass *pass, void *findings, const struct cursor *cursor,
                         const struct fields *fields)
{
    const struct filled_column *column = pass->load->destination.columns;
    struct evidence *evidence = findings;
    struct scalar scalar;

    for (size_t number = 0; number < width(pass); number++, column++, evidence++) {
        if (column->type.kind == KIND_TEXT)
            continue;
        struct text text = field_value(fields, number);
        if (value_is_missing(&column->rules, text))
            continue;
        enum fault fault = plain_read(&scalar, column, text);
        if (!fault || fault == FAULT_TWO_WAY_DATE)
            evidence->clues |= scalar_clues(&scalar, SCALAR_POSSIBLE);
        if (!evidence->doubt && (fault == FAULT_TWO_WAY_NUMBER || fault == FAULT_TWO_WAY_DATE))
            *evidence =
                (struct evidence){evidence->clues, fault,
                                  place_in(cursor->batch, cursor->row->start), excerpt_of(text)};
    }
    return true;
}

static void combine_evidence(const struct pass *pass, void *total, const void *part)
{
    struct evidence *all = total;
    const struct evidence *some = part;

    for (size_t column = 0; column < width(pass); column++, all++, some++) {
        unsigned clues = all->clues | some->clues;
        if (some->doubt && (!all->doubt || some->place.offset < all->place.offset))
            *all = *some;
        all->clues = clues;
    }
}

static const char *conflict_words(unsigned conflict)
{
    switch (conflict) {
    case CLUES_OF_MARK:
        return "has both decimal marks; name the right one with --decimal";
    case CLUES_OF_ORDER:
        return "has dates that no one order of day, month and year fits; name the right one with "
               "--dates";
    case CLUES_OF_OFFSET:
        return "mixes times that have an offset with times that have none; give the zone of those "
               "with --tz";
    default:
        return "mixes hours and minutes with minutes and seconds; write all its times alike";
    }
}

static void settle_rules(struct load *load, size_t number, const struct evidence *evidence)
{
    struct excerpt label = table_column_label(&load->table, number);
    struct filled_column *column = &load->destination.columns[number];
    /* A date is stored as written, whatever its offset. */
    unsigned ignored = column->type.kind == KIND_DATE ? CLUES_OF_OFFSET : 0;
    unsigned conflict = clues_in_conflict(evidence->clues & ~ignored);

    if (conflict)
        die("%s: column %s %s", load->table.first_name, label.string, conflict_words(conflict));
    if (evidence->doubt && !clues_settle(evidence->clues, evidence->doubt))
        die("%s: %s in column %s reads two ways, and no other value settles it; %s",
            WHERE(evidence->place), evidence->value.string, label.string,
            plain_complaint(column, evidence->doubt).remedy);
    column->rules.settled = evidence->clues;
}

void study_readings(struct load *load)
{
    size_t columns = load->table.header.columns;
    struct pass pass = {load, columns * sizeof(struct evidence), add_evidence, combine_evidence};
    struct evidence *evidence = run_pass(&pass);

    for (size_t column = 0; column < columns; column++)
        settle_rules(load, column, &evidence[column]);
    free(evidence);
}
