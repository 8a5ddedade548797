/* The profile as CSV, with a row for each column. */
#include "csvprofile/profile.h"

static void add_field(struct buffer *row, struct text value)
{
    field_encode(row, &(struct dialect){.delimiter = ',', .quotes = true}, value);
    buffer_add_byte(row, ',');
}

static void add_name(struct buffer *row, const struct table *table, size_t column)
{
    if (table->settings->no_header)
        buffer_format(row, "%zu,", column + 1);
    else
        add_field(row, header_name(&table->header, column));
}

/* NULL if the values cannot be compared until an option says how to read them. */
static const struct range *range_of(const struct column_profile *column,
                                    const struct verdict *verdict)
{
    if (verdict->kind == KIND_TEXT)
        return &column->by_bytes.range;
    if (verdict->needs || verdict->kind == KIND_EMPTY)
        return NULL;
    return column->by_guess ? &column->by_guess[verdict->guess].range : &column->by_value.range;
}

static void add_findings(struct buffer *row, const struct column_profile *column,
                         const struct verdict *verdict, uint64_t rows)
{
    const struct range *range = range_of(column, verdict);
    struct tally values = column->counts.values, words = column->counts.words;

    if (verdict->kind == KIND_TEXT)
        values =
            (struct tally){values.count + words.count, max_size(values.longest, words.longest)};
    buffer_format(row, "%s,%" PRIu64 ",%" PRIu64 ",", kind_names[verdict->kind], values.count,
                  rows - values.count);
    add_field(row, range ? range->ends[LEAST].spelled : text_of(""));
    add_field(row, range ? range->ends[GREATEST].spelled : text_of(""));
    buffer_format(row, "%zu,%s,%s", values.longest, range ? range_order(range) : "",
                  verdict->needs ? verdict->needs : "");
}

void profile_print(const struct profile *profile, struct sink *out)
{
    const struct views *views = &profile->views;

    buffer_format(&out->pending, "column,kind,values,empty,min,max,longest,order,needs");
    sink_end_record(out);
    for (size_t number = 0; number < profile->width; number++) {
        const struct column_profile *column = &profile->columns[number * views->count];
        struct verdict verdict = survey_verdict(&column->survey);
        if (verdict.kind == KIND_TEXT && views->count > 1)
            verdict = survey_verdict(&(++column)->survey);
        add_name(&out->pending, &profile->table, number);
        add_findings(&out->pending, column, &verdict, profile->rows);
        sink_end_record(out);
    }
}
