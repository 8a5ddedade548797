/*
 * The index's stored format, which csvseek(1) describes. It is CSV, but is never read whole:
 *
 *     kind,name,value,check
 *     format,index,1,ce4bd1a0          the head, read from the top
 *     option,key,"id,time",5f0c77e2
 *     record,65571,"V7,1200",09d1b3c4  one line each, so they can be searched by halving
 *     column,2,not-mdy,7a2e6f10
 *     end,,352,b8e0c94d                where the lines of records end
 */
#ifndef CSVSEEK_FORMAT_H
#define CSVSEEK_FORMAT_H

#include "cli/settings.h"
#include "lib/scan.h"

#include <sys/stat.h>

#define INDEX_HEADER "kind,name,value,check\n"
#define INDEX_FORMAT "1"
#define INDEX_DIALECT ((struct dialect){',', true})

/* The options that an index keeps. */
enum { OPTIONS_INDEXED = OPTIONS_KEY | OPTIONS_READING };

enum index_column { INDEX_KIND, INDEX_NAME, INDEX_VALUE, INDEX_CHECK, INDEX_COLUMNS };
enum { LONGEST_RECORD_ROW = 112, CHECK_SIZE = 8 };

/* Appends a row's check, given its bytes before that and its offset in the index. */
void add_check(struct buffer *out, struct text start_of_row, uint64_t offset);

/* What identifies a file, in the words of the index. */
enum { FACT_COUNT = 3 };
extern const char *const fact_names[FACT_COUNT];

struct facts {
    char values[FACT_COUNT][48];
    struct stat status;
};

struct facts facts_of(const char *path);

/* Dies if the file is no longer as it was. */
void check_unchanged(const char *path, const struct facts *facts);

/* The kinds of value that a key column has. The index keeps them among its clues. */
enum {
    HAS_NUMBERS = 1 << 24,
    HAS_DATES = 1 << 25,
    HAS_CLOCKS = 1 << 26,
    HAS_TEXT = 1 << 27,
    HAS_ANY = HAS_NUMBERS | HAS_DATES | HAS_CLOCKS | HAS_TEXT,
};

/* The kind of a key's part, from its first byte; 0 for an empty value. */
unsigned kind_of_head(char head);

/* A column's clues as words, such as "comma not-mdy", and back. False for an unknown word. */
void add_clue_words(struct buffer *out, unsigned clues);
bool read_clue_words(unsigned *clues, struct text words);

#endif
