/* Making the rows of a batch ready for a table that has number, date or time columns. */
#ifndef CSVLOAD_CONVERT_H
#define CSVLOAD_CONVERT_H

#include "csvload/load.h"
#include "csvload/ship.h"

/* One thread's state. All zeros is a new one. */
struct converter {
    struct buffer rows;  /* those that were not refused */
    struct buffer plain; /* see struct shipment */
    struct buffer reason;
};

/*
 * Gives the shipment its plain values, and takes out the rows that the table could not keep whole.
 * Unless the shipper sets those aside, it reports the first one and returns false.
 */
bool convert(struct converter *converter, const struct load *load, struct shipper *shipper,
             struct shipment *shipment);
void converter_free(struct converter *converter);

#endif
