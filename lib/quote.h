/* Writes values back as CSV fields. The values need no padding. */
#ifndef LIB_QUOTE_H
#define LIB_QUOTE_H

#include "lib/buffer.h"
#include "lib/scan.h"

/* Appends value in quotes. */
void field_quote(struct buffer *out, struct text value);

/* Appends value as a field, in quotes only if it needs them. */
void field_encode(struct buffer *out, const struct dialect *dialect, struct text value);

#endif
