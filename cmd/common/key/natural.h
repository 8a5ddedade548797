/* Keys in natural order, the flag v: text in which runs of digits count as numbers, so a2 < a10. */
#ifndef KEY_NATURAL_H
#define KEY_NATURAL_H

#include "key/types.h"

/* These are the type's functions; struct key_type_row describes them. */
char *key_encode_natural(struct key_encoder *encoder, char *out, struct text text, uint64_t flip);
const unsigned char *key_skip_natural(const unsigned char *key, unsigned char flip,
                                      const unsigned char **spelling);

#endif
