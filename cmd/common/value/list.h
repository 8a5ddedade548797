/*
 * The lists that options take. A list is a line of CSV: id,"Last, First:r" has two items. Quotes
 * may also go round one part of an item, as in -"Last, First":i or sum:"net, EUR". Any other quote
 * is a byte like the rest, as in 9".
 */
#ifndef VALUE_LIST_H
#define VALUE_LIST_H

#include "sys/bytes.h"

/* Returns the list's first item as it is written. Sets value, unless NULL, to that less its quotes.
 */
struct text list_first(struct text list, struct buffer *value);

#endif
