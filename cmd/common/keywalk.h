/* Finding the parts of an encoded key again. */
#ifndef COMMON_KEYWALK_H
#define COMMON_KEYWALK_H

#include "key/encode.h"

/* The unflagged part in whose spelling byte number at lies, or NULL. */
const struct key_part *key_spelling_at(const struct key_spec *spec, struct text key, size_t at);

bool key_has_empty_part(const struct key_spec *spec, struct text key);

#endif
