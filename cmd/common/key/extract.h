/* For a layout's extract function: these read a value, and note its fault or clues in the batch. */
#ifndef KEY_EXTRACT_H
#define KEY_EXTRACT_H

#include "key/batch.h"
#include "value/timestamp.h"

/* text is the column's value, which the caller has found not to be missing. */
INLINE bool decimal_extract(struct decimal *value, struct parser *parser,
                            const struct fields *fields, size_t column, struct text text)
{
    unsigned clues = 0;
    enum fault fault = decimal_parse(value, &clues, layout_rules(parser->layout, column), text);

    return parser_note(parser, fields, column, fault, clues);
}

/* A missing value gives TIMESTAMP_EMPTY. */
INLINE bool timestamp_extract(struct timestamp *stamp, struct parser *parser,
                              const struct fields *fields, size_t column)
{
    unsigned clues = 0;
    enum fault fault = timestamp_parse(stamp, &clues, layout_rules(parser->layout, column),
                                       field_value(fields, column));

    return parser_note(parser, fields, column, fault, clues);
}

#endif
