/* Questions about a whole record, for code that keeps records without their field offsets. */
#ifndef KEY_RECORD_H
#define KEY_RECORD_H

#include "lib/fields.h"

/* Splits a record that was scanned without fault before. No line end need follow it. */
struct fields fields_split(struct splitter *splitter, const struct dialect *dialect,
                           struct text record);

/* Whether every field from column on is empty or blank. */
bool fields_blank_from(const struct fields *fields, size_t column);

#endif
