/* Where a record is in the user's input, for a message. */
#ifndef TABLE_WHEREABOUTS_H
#define TABLE_WHEREABOUTS_H

#include "table/table.h"

/* A place as text for a message: "a.csv:12", or "a.csv: byte 340" if the line is unknown. */
struct whereabouts {
    char string[4200];
};

struct whereabouts whereabouts_of(struct place place);
#define WHERE(place) (whereabouts_of(place).string)

/* Of the byte at offset start of the batch's data. */
struct place place_in(const struct batch *batch, size_t start);

/* The same for offset to, given the place of an earlier offset, so that lines are counted once. */
struct place place_after(struct place place, const struct batch *batch, size_t from, size_t to);

#endif
