/* The file's columns: their names in the database, and which of the table's they fill. */
#ifndef CSVLOAD_COLUMNS_H
#define CSVLOAD_COLUMNS_H

#include "csvload/load.h"

/* Dies if the database would cut or garble the name. kind is "table", "column" or the like. */
void check_name(const struct backend *backend, const char *kind, struct text name);

/* The list for CREATE TABLE, in new memory. */
char *columns_define(struct load *load);

/* Fills in the listing, types and columns of load->destination. */
void columns_match(struct load *load, struct connection *connection);

#endif
