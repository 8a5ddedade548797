/*
 * Further passes over the file, for a table with columns other than text. They come after the
 * survey, so they read a regular file, and the threads share out its pieces.
 */
#ifndef CSVLOAD_STUDY_H
#define CSVLOAD_STUDY_H

#include "csvload/load.h"

/* What each column holds, in new memory. Dies if one cannot be read without an option. */
struct verdict *study_kinds(struct load *load);

/* Settles the rules of each of load->destination.columns by its values, or dies. */
void study_readings(struct load *load);

#endif
