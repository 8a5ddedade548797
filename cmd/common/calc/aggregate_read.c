/* From records to their samples. */
#include "calc/aggregate.h"

#include "sys/tuned.h"
#include "value/scalar.h"
#include "value/timestamp.h"
#include "value/tiny_numbers.h"

size_t aggregation_samples_size(const struct aggregation *aggregation)
{
    return MEASURE_COUNT(aggregation) * sizeof(struct sample);
}

/* For min and max, which take times as well as numbers. A time becomes its seconds. */
static enum fault parse_ordered(struct decimal *value, unsigned *clues,
                                const struct value_rules *rules, struct text text)
{
    struct scalar scalar;

    if (!rules->time_format && decimal_parse_short(value, clues, rules, text)) {
        *clues |= CLUE_NUMERIC_TIME;
        return FAULT_NONE;
    }
    if (!rules->time_format && text.data[4] == '-' && iso_parse(&scalar.moment, rules, text)) {
        scalar.kind = SCALAR_TIME;
    } else {
        enum fault fault = scalar_parse(&scalar, rules, text, SCALAR_EXPECTED);
        if (fault)
            return fault == FAULT_NOT_TIME ? FAULT_NOT_NUMBER : fault;
    }
    *clues = scalar_clues(&scalar, SCALAR_EXPECTED);
    *value = scalar.kind == SCALAR_NUMBER
                 ? decimal_of_number(&scalar.number)
                 : (struct decimal){timestamp_of_moment(&scalar.moment).ticks, TICK_SCALE, false};
    return FAULT_NONE;
}

/* The general path, for the measures from first on. */
static __attribute__((noinline)) bool extract_any(const struct aggregation *aggregation,
                                                  struct parser *parser,
                                                  const struct fields *fields,
                                                  struct sample *samples, size_t first)
{
    for (size_t i = first; i < MEASURE_COUNT(aggregation); i++) {
        struct measure *measure = BUFFER_ITEMS(&aggregation->measures, struct measure) + i;
        const struct value_rules *rules = layout_rules(parser->layout, measure->column);
        struct text raw = field_raw(fields, measure->column),
                    value = field_value(fields, measure->column);
        enum fault fault = FAULT_NONE;
        unsigned clues = 0;

        samples[i].start = (uint32_t)(raw.data - fields_record(fields).data);
        bool empty =
            measure_takes_text(measure)
                ? is_empty_value(&measure->na_words, aggregation->table, measure->column, value)
                : value_is_missing(rules, value);
        samples[i].value.symbol = 0;
        samples[i].size = empty ? 0 : (uint32_t)raw.size;
        if (samples[i].size && measure->numeric)
            fault = decimal_parse(&samples[i].value, &clues, rules, value);
        else if (samples[i].size && measure->ordered)
            fault = parse_ordered(&samples[i].value, &clues, rules, value);
        if (!parser_note(parser, fields, measure->column, fault, clues))
            return false;
    }
    return true;
}

/* How a measure's short numbers are read, as long as its column gives no new clue. */
struct short_reading {
    const struct value_rules *rules;
    size_t column;
    unsigned new_clues;
    bool possible;
};

INLINE struct short_reading short_reading_of(const struct measure *measure,
                                             const struct parser *parser)
{
    const struct value_rules *rules = layout_rules(parser->layout, measure->column);
    unsigned new_clues = ~parser_clues(parser, measure->column);

    return (struct short_reading){
        rules, measure->column, new_clues,
        !measure_takes_text(measure) && !rules->numbers_may_be_missing &&
            (measure->numeric || !(rules->time_format || new_clues & CLUE_NUMERIC_TIME))};
}

/* The fast path, which calls nothing: a short number with no quotes, or an empty field. */
INLINE bool read_value(struct short_reading reading, struct text raw, struct sample *sample)
{
    unsigned clues;

    if (LIKELY(decimal_parse_short(&sample->value, &clues, reading.rules, raw)))
        return !(clues & reading.new_clues);
    sample->value.symbol = 0;
    return raw.size == 0;
}

INLINE struct text place_sample(struct sample *sample, const struct fields *fields, size_t column,
                                bool even)
{
    struct text raw = field_in(fields, column, even);

    sample->start = fields->marks[column] - fields->marks[0];
    sample->size = (uint32_t)raw.size;
    return raw;
}

INLINE bool extract_short(const struct measure *measure, const struct parser *parser,
                          const struct fields *fields, struct sample *sample)
{
    struct short_reading reading = short_reading_of(measure, parser);

    return LIKELY(reading.possible && reading.column < fields->count) &&
           read_value(reading, place_sample(sample, fields, reading.column, false), sample);
}

/* Sets where each sample's field is, and notes its text. Returns how many records have the field.
 */
INLINE size_t find_fields(struct tiny_numbers *numbers, size_t column, struct record_range records,
                          bool even)
{
    const struct scan scan = records.parser->splitter.scan;
    const size_t stride = records.parser->layout->extra_size;

    for (size_t i = 0; i < records.count; i++, records.extras += stride) {
        struct fields fields = range_fields(&records, &scan, i, even);
        prefetch_for_writing(records.extras + 2048);
        if (UNLIKELY(column >= fields.count))
            return i;
        tiny_numbers_set(numbers, i, place_sample((void *)records.extras, &fields, column, even));
    }
    return records.count;
}

/* Returns how many records it has read. */
INLINE size_t read_some(const struct short_reading *reading, struct record_range records)
{
    const size_t stride = records.parser->layout->extra_size;
    const struct scan *scan = &records.parser->splitter.scan;
    struct tiny_numbers numbers;
    const size_t count = records.even_width
                             ? find_fields(&numbers, reading->column, records, true)
                             : find_fields(&numbers, reading->column, records, false);

    tiny_numbers_read(&numbers, count, number_style_of(reading->rules, ~reading->new_clues));
    for (size_t i = 0; i < count; i++, records.extras += stride) {
        struct sample *sample = (void *)records.extras;
        sample->value = (struct decimal){numbers.digits[i], (int32_t)numbers.scales[i]};
        if (LIKELY(numbers.scales[i] != DECLINED))
            continue;
        const char *record =
            records.base + (uint32_t)(scan->marks[scan->ends[records.first + i]] + 1);
        if (!read_value(*reading, sample_field(sample, record), sample))
            return i;
    }
    return count;
}

INLINE size_t read_short_column(struct short_reading reading, struct record_range records)
{
    const struct value_rules rules = *reading.rules; /* a copy can stay in registers */
    struct record_range some = records;

    reading.rules = &rules;
    while (reading.possible && some.first < records.first + records.count) {
        some.count = min_size(TINY_NUMBERS, records.first + records.count - some.first);
        size_t read = read_some(&reading, some);
        some.first += read;
        some.extras += read * records.parser->layout->extra_size;
        if (read < some.count)
            break;
    }
    return some.first - records.first;
}

DEFINE_TUNED(size_t, read_column, (struct short_reading reading, struct record_range records),
             (reading, records), read_short_column(reading, records))

/* For a column of any text. Returns how many records it has read. */
static size_t read_texts(const struct aggregation *aggregation, struct measure *measure,
                         struct record_range records)
{
    const struct scan scan = records.parser->splitter.scan;
    const size_t stride = records.parser->layout->extra_size, column = measure->column;

    for (size_t i = 0; i < records.count; i++, records.extras += stride) {
        struct fields fields = range_fields(&records, &scan, i, false);
        struct sample *sample = (void *)records.extras;
        if (UNLIKELY(column >= fields.count))
            return i;
        struct text value = place_sample(sample, &fields, column, false);
        if (scan.quoted && UNLIKELY(!field_unquote(&value)))
            value = field_decode_irregular(fields.splitter, value);
        sample->value.symbol = 0;
        if (is_empty_value(&measure->na_words, aggregation->table, column, value))
            sample->size = 0;
    }
    return records.count;
}

size_t aggregation_extract_many(const struct aggregation *aggregation, struct record_range records)
{
    for (size_t i = 0; i < MEASURE_COUNT(aggregation);
         i++, records.extras += sizeof(struct sample)) {
        struct measure *measure = BUFFER_ITEMS(&aggregation->measures, struct measure) + i;
        records.count = measure_takes_text(measure)
                            ? read_texts(aggregation, measure, records)
                            : read_column(short_reading_of(measure, records.parser), records);
    }
    return records.count;
}

INLINE bool extract_all(const struct aggregation *aggregation, struct parser *parser,
                        const struct fields *fields, struct sample *samples)
{
    size_t done = 0;

    if (aggregation->measures.size == sizeof(struct measure)) /* the commonest case, with no loop */
        return extract_short(MEASURES(aggregation), parser, fields, samples) ||
               extract_any(aggregation, parser, fields, samples, 0);
    while (done < MEASURE_COUNT(aggregation) &&
           extract_short(&MEASURES(aggregation)[done], parser, fields, &samples[done]))
        done++;
    return done == MEASURE_COUNT(aggregation) ||
           extract_any(aggregation, parser, fields, samples, done);
}

DEFINE_TUNED(bool, extract_tuned,
             (const struct aggregation *aggregation, struct parser *parser,
              const struct fields *fields, struct sample *samples),
             (aggregation, parser, fields, samples),
             extract_all(aggregation, parser, fields, samples))

bool aggregation_extract(const struct aggregation *aggregation, struct parser *parser,
                         const struct fields *fields, struct sample *samples)
{
    return extract_tuned(aggregation, parser, fields, samples);
}
