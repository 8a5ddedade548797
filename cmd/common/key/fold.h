/* Folding of UTF-8 by Unicode 14.0. Newer letters, and bytes that are not UTF-8, stay as they are.
 */
#ifndef KEY_FOLD_H
#define KEY_FOLD_H

#include "sys/bytes.h"

/* Folding makes text at most this many times as long. */
enum { FOLD_GROWTH = 3 };

/* Takes padded text. The result lies in scratch. */
struct text fold_case(struct buffer *scratch, struct text text);

/* fold_case, which also drops accents. */
struct text fold_accents(struct buffer *scratch, struct text text);

#endif
