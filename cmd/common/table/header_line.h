/* Headers that are not read from the top of an input, and what a possible header holds. */
#ifndef TABLE_HEADER_LINE_H
#define TABLE_HEADER_LINE_H

#include "lib/header.h"

/* A reader of the text, which it uses up. End with reader_free. */
struct reader reader_on_text(struct text *text);

/* header_peek on some text. */
enum fault header_from_text(struct header *header, struct text text, struct dialect dialect);

/* Makes another record the header's, keeping its delimiter and line end. */
void header_replace(struct header *header, struct text record, const char *origin);

/* How many fields a row must have: the columns up to the last one with a name. */
size_t header_least_fields(const struct header *header);

#endif
