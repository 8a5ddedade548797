/* The key type h: sizes with a unit, such as 900 KB and 2G, by their number of bytes. */
#ifndef KEY_SIZE_H
#define KEY_SIZE_H

#include "key/encode.h"

char *key_encode_size(struct key_encoder *encoder, char *out, struct text value, uint64_t flip);

#endif
