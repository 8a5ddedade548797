#include "key/order.h"

/* Whether key may follow before. No key is a prefix of another, so a full match is a tie. */
INLINE bool follows(struct text before, struct text key, struct row *row)
{
    size_t size = min_size(before.size, key.size);
    size_t shared = common_prefix(before.data, key.data, size);

    row->shared = (uint32_t)shared;
    return (shared == size) |
           ((unsigned char)before.data[shared] < (unsigned char)key.data[shared]);
}

size_t order_within(struct batch *batch)
{
    struct row *rows = batch_rows(batch);

    for (size_t i = 1; i < batch->count; i++)
        if (!follows(row_key(batch, &rows[i - 1]), row_key(batch, &rows[i]), &rows[i]))
            return i;
    return batch->count;
}

bool order_across(struct buffer *last_key, struct batch *batch)
{
    struct row *rows = batch_rows(batch);

    if (batch->count == 0)
        return true;
    if (!follows(buffer_text(last_key), row_key(batch, rows), rows))
        return false;
    buffer_set(last_key, row_key(batch, &rows[batch->count - 1]));
    return true;
}
