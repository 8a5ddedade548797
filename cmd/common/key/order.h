/*
 * The order check. It compares each key with the one before, and leaves how much they share in the
 * row, which tells a cursor where a group ends.
 */
#ifndef KEY_ORDER_H
#define KEY_ORDER_H

#include "key/batch.h"

/* Checks within a batch, on any thread. Returns how many rows are in order. */
size_t order_within(struct batch *batch);

/* Checks a batch's first row against last_key, then sets that to the batch's last key. */
bool order_across(struct buffer *last_key, struct batch *batch);

#endif
