/* The table that a load fills: finding it as the server would, or creating it. */
#ifndef CSVLOAD_DESTINATION_H
#define CSVLOAD_DESTINATION_H

#include "csvload/load.h"

/* Fills in load->destination. */
void destination_open(struct load *load, struct connection *connection);

/* Tries twice, since two copies of the command may race to create one table. */
bool create_table(struct connection *connection, const char *table, const char *columns);

/* Takes SQL strings. */
void refuse_without_transactions(struct connection *connection, const char *schema,
                                 const char *name);

/* Whether the destination certainly has no rows. */
bool destination_is_empty(const struct destination *destination, struct connection *connection);

#endif
