/* The types of a table's columns: what a database's names for them mean. */
#ifndef CSVLOAD_TYPES_H
#define CSVLOAD_TYPES_H

#include "calc/kinds.h"

#define ANY_SCALE INT32_MAX

/* Where a database keeps a number. */
enum storage {
    STORED_EXACTLY, /* or else the database itself refuses it */
    STORED_AS_INT64,
    STORED_AS_FLOAT,
    STORED_AS_DOUBLE,
    STORED_AS_INT64_OR_DOUBLE,
};

/* What a column can hold. */
struct column_type {
    enum kind kind; /* KIND_TEXT if it gets the field's bytes; integers are KIND_NUMBER */
    int32_t scale;  /* how many digits it keeps after the mark, or of a second */
    enum storage storage;
    bool zoned;        /* it holds instants, and would read a bare time in the session's zone */
    bool takes_others; /* it has further spellings, such as "2 days", which go as they are */
};

/* A row of a back end's table of types. The first whose pattern fits a type's name holds. */
struct type_name {
    const char *pattern; /* for fnmatch, in lower case */
    struct column_type type;
    enum { SCALE_FIXED, SCALE_IS_FIRST, SCALE_IS_SECOND } brackets; /* as in time(3), float(7,2) */
};

/* The table ends in a row with no pattern. A type that it lacks is text. */
struct column_type type_named(const struct type_name *table, const char *name);

#endif
