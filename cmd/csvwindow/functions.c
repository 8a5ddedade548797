/* The functions that look at a record's neighbours, and at the end the table of all. */
#include "csvwindow/window.h"

#include "table/compose.h"

void track_note_symbol(const struct walk *walk, struct track *track, uint16_t symbol)
{
    if (symbols_clash(track->symbol, symbol))
        die("%s: column %s has both %s and %s in one series, and they have no common measure; "
            "convert them to one, or tell them apart with --by",
            CURSOR_WHERE(walk->cursor),
            table_column_label(walk->table, track->addition->column).string,
            symbol_name(track->symbol).string, symbol_name(symbol).string);
    track->symbol = symbol;
}

static void step_row(struct walk *walk, struct track *track, struct buffer *out)
{
    (void)track;
    whole_print(out, walk->row);
}

static void step_session(struct walk *walk, struct track *track, struct buffer *out)
{
    timeline_admit(&track->timeline, &walk->point->stamp, walk->cursor);
    if (walk->row == 1)
        track->session = 1;
    else if (walk->now > track->session_end)
        track->session++;
    track->session_end = timeline_after(&track->timeline, walk->now);
    whole_print(out, track->session);
}

INLINE struct text field_in_hand(const struct walk *walk, const struct track *track)
{
    const struct span *span = (const void *)((const char *)walk->point + track->source);

    return (struct text){walk->record + span->start, span->size};
}

static void step_lag(struct walk *walk, struct track *track, struct buffer *out)
{
    if (walk->row > track->addition->records)
        queue_take_text(&track->texts, out);
    queue_push_text(&track->texts, field_in_hand(walk, track));
}

static void step_lead(struct walk *walk, struct track *track, struct buffer *out)
{
    if (walk->row > track->addition->records)
        queue_push_text(&track->texts, field_in_hand(walk, track));
    queue_push_text(&walk->lines, buffer_text(out));
    out->size = 0;
}

static void step_fill(struct walk *walk, struct track *track, struct buffer *out)
{
    const struct sample *sample = track_sample(walk, track);

    if (sample->size) {
        track->text.size = 0;
        buffer_add_padded(&track->text, sample_field(sample, walk->record));
    }
    buffer_add_padded(out, buffer_text(&track->text));
}

/*
 * Whether the column holds the series' own times, as dates or in the unit of --epoch. walk->now
 * then has its value, placed in the right pass of a repeated hour.
 */
static bool is_clock_of_series(const struct walk *walk, size_t column)
{
    const struct time_columns *time = &walk->request->time_columns;

    return time->count == 1 && time->columns[0] == column &&
           (walk->point->stamp.kind >= TIMESTAMP_DATE || walk->timeline.epoch);
}

static void step_delta(struct walk *walk, struct track *track, struct buffer *out)
{
    const struct sample *sample = track_amount(walk, track);
    size_t column = track->addition->column;
    struct decimal value = is_clock_of_series(walk, column)
                               ? timeline_seconds(&walk->timeline, walk->now)
                               : sample->value;

    if (sample->size && track->has_value) {
        struct decimal difference = value;
        if (decimal_subtract(&difference, &track->value))
            add_exact_number(out, walk->table, column, &difference);
        else
            add_rounded_number(out, walk->table, column, decimal_difference(&value, &track->value));
    }
    track->value = value;
    track->has_value = sample->size;
}

static void step_ratio(struct walk *walk, struct track *track, struct buffer *out)
{
    const struct sample *sample = track_amount(walk, track);

    if (sample->size && track->has_value && track->value.digits)
        add_rounded_number(out, walk->table, track->addition->column,
                           decimal_approximate(&sample->value) /
                               decimal_approximate(&track->value));
    track->value = sample->value;
    track->has_value = sample->size;
}

static void step_ewma(struct walk *walk, struct track *track, struct buffer *out)
{
    const struct sample *sample = track_amount(walk, track);
    long double alpha = track->addition->alpha;

    if (sample->size) {
        long double value = decimal_approximate(&sample->value);
        track->mean =
            track->has_value && alpha < 1 ? alpha * value + (1 - alpha) * track->mean : value;
        track->has_value = true;
    }
    if (track->has_value)
        add_rounded_number(out, walk->table, track->addition->column, track->mean);
}

/* clang-format off */
#define SLIDING(name, operand, ...) \
    {name, name ":price:20", READS_SAMPLE, operand, PARAMETER_WINDOW, __VA_ARGS__}

static const struct function functions[] = {
    {"row", "row", .step = step_row},
    {"session", "session:10min", .parameter = PARAMETER_GAP, .step = step_session},
    {"lag", "lag:price:2", READS_BYTES, OPERAND_ANY, PARAMETER_DISTANCE, step_lag},
    {"lead", "lead:price:2", READS_BYTES, OPERAND_ANY, PARAMETER_DISTANCE, step_lead,
     .looks_ahead = true},
    {"fill", "fill:price", READS_SAMPLE, OPERAND_ANY, PARAMETER_NONE, step_fill},
    {"delta", "delta:price", READS_SAMPLE, OPERAND_NUMBER_OR_TIME, PARAMETER_NONE, step_delta,
     .computes = true},
    {"ratio", "ratio:price", READS_SAMPLE, OPERAND_NUMBER, PARAMETER_NONE, step_ratio,
     .computes = true},
    SLIDING("count", OPERAND_ANY, step_tally, .uses_tally = true),
    SLIDING("sum", OPERAND_NUMBER, step_tally, .uses_tally = true, .computes = true),
    SLIDING("mean", OPERAND_NUMBER, step_tally, .uses_tally = true, .computes = true),
    SLIDING("avg", OPERAND_NUMBER, step_tally, .uses_tally = true, .computes = true),
    SLIDING("stddev", OPERAND_NUMBER, step_tally, .uses_tally = true, .computes = true),
    SLIDING("var", OPERAND_NUMBER, step_tally, .uses_tally = true, .computes = true),
    SLIDING("min", OPERAND_NUMBER_OR_TIME, step_min),
    SLIDING("max", OPERAND_NUMBER_OR_TIME, step_max),
    {"ewma", "ewma:price:0.1", READS_SAMPLE, OPERAND_NUMBER, PARAMETER_ALPHA, step_ewma,
     .computes = true},
};
/* clang-format on */

static const char *function_name(size_t number)
{
    return number < COUNT_OF(functions) ? functions[number].name : NULL;
}

const struct vocabulary function_vocabulary = {
    "add", "Functions, as in n=row,was=lag:price,ma=mean:price:20,high=max:price:1h",
    function_name};

const struct function *function_named(struct text name)
{
    struct buffer names = {0};

    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (text_equal(name, text_of(functions[i].name)))
            return &functions[i];
    if (memchr(name.data, '(', name.size))
        die("%s in --add has a parenthesis; a function's column follows a colon, as in "
            "was=lag:price or ma=mean:price:20",
            QUOTED(name));
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        buffer_format(&names, "%s%s", i ? ", " : "", functions[i].name);
    die("unknown function %s in --add; use one of %s%s", QUOTED(name), buffer_string(&names),
        nearest_hint_among(name, function_name));
}
