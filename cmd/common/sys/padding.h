/*
 * Some text must be padded: PADDING bytes behind it can be read, so that it can be copied and
 * compared in whole vectors. The text of a buffer is padded, and so is any part of it.
 */
#ifndef SYS_PADDING_H
#define SYS_PADDING_H

#include "lib/bytes.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
#define CAN_CHECK_PADDING
#endif
#endif

/* For assertions. Only the address sanitizer can tell, so other builds take it on trust. */
INLINE bool is_padded(struct text text)
{
#ifdef CAN_CHECK_PADDING
    return !__asan_region_is_poisoned((void *)(text.data + text.size), PADDING);
#else
    (void)text;
    return true;
#endif
}

#endif
