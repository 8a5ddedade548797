/* Telling UTF-8 from other encodings. */
#ifndef SYS_UTF8_H
#define SYS_UTF8_H

#include "sys/bytes.h"

/* Takes padded text. */
bool is_utf8(struct text text);

#endif
