/* The top of an input that has no header: under --names, or under -H. */
#ifndef TABLE_NO_HEADER_H
#define TABLE_NO_HEADER_H

#include "table/header_search.h"

/* Under --names, the first record gives only the dialect. A guess must fit the number of names. */
bool supply_header(struct search *search);

/* Under -H. Returns false if there is no record. */
bool read_first_record(struct search *search, bool scratch);

#endif
