/*
 * A batch is the records of one or more blocks, each with its key. Threads can parse batches side
 * by side, so nothing is reported here. Faults are left in the batch's findings, and so are clues:
 * what a value shows about how its column is written, such as a decimal comma.
 */
#ifndef KEY_BATCH_H
#define KEY_BATCH_H

#include "key/encode.h"
#include "key/repeated_header.h"

/* A record and its key. */
struct row {
    uint32_t start, size; /* of the record in data, without its line end */
    uint32_t key;         /* where its key starts in keys; the next row's is where it ends */
    union {
        uint32_t lead;   /* as parsed: the size of its key's first part */
        uint32_t shared; /* after the order check: how many key bytes the row before shares */
    };
};

/* A fault in a record, a repeat of the header, or else clues that its parser had not met in that
 * column before. */
struct finding {
    enum fault fault;
    unsigned clues;
    bool repeats_header;
    uint32_t column;
    uint32_t start, size; /* of the record; after a fault of quoting, start is the field's */
    uint32_t wording;     /* if the tool has worded the fault: 1 + its offset in wordings */
};

struct batch {
    struct buffer data; /* the input's bytes */
    struct block block; /* the last one parsed */
    size_t count;
    struct buffer rows;     /* count of them, and one more to end the last key */
    struct buffer keys;     /* end to end */
    struct buffer extras;   /* what the layout's extract function made of each row */
    struct buffer findings; /* of struct finding, in input order */

    /* See batch_fields.h. */
    struct buffer marks, row_marks;
    struct buffer wordings; /* pairs of strings: a reason and a remedy */
    bool quoted;            /* some field may be */
    bool packed;            /* the rows have been through a sort; see packed.h */
    bool amended;           /* the tool has added findings */

    uint64_t rows_before;  /* in a pipeline: how many the earlier batches of its feed had */
    struct tracer *tracer; /* in a pipeline: its table's */
};

struct parser;

/* Neighbouring records of the parser's last scan, and where their extras are to go. */
struct record_range {
    struct parser *parser;
    const char *base; /* where the scan began */
    size_t first, count;
    char *extras;
    size_t even_width; /* see even_fields */
};

/* How a column is settled is the table's business (table/settle.h). Any thread may call these. */
struct column_settler {
    /* Gives the column rules that end this kind of doubt, if it can. */
    bool (*settle)(void *context, size_t column, enum fault doubt);
    /* Takes the clues that a parser has met. */
    void (*note)(void *context, size_t column, unsigned clues);
    void *context;
};

/* How records are to be parsed. All threads share it. */
struct layout {
    struct key_spec keys;
    struct value_rules rules;
    size_t width;                /* filled fields beyond this many are a fault */
    size_t least_width;          /* fewer fields than this are one too, unless all are blank */
    const struct header *header; /* if records that repeat it are dropped */
    struct header_probe header_probe;
    const char *comment; /* what io/standardize.h leaves of a comment, or NULL */
    bool drop_unfilled;  /* rows of bare delimiters are not records */
    bool keep_going;     /* after a fault in one record */
    bool keep_fields;    /* save the offsets of each row's fields; see batch_fields.h */

    /* Optional: reads extra_size bytes' worth of further values from each record. */
    bool (*extract)(const void *context, struct parser *, const struct fields *, void *extra);
    /*
     * Optional: the same for many records, a column at a time, which is faster. It stops before a
     * record that has a fault, a new clue or a rare spelling, and returns how many it has read.
     */
    size_t (*extract_many)(const void *context, struct record_range records);
    const void *context;
    size_t extra_size;

    struct column_settler settler; /* optional */
    /* NULL until a column is settled; then for each column its own rules, or NULL. */
    const struct value_rules *_Atomic *_Atomic column_rules;
};

/* The rules by which to read a column's values. */
INLINE const struct value_rules *layout_rules(const struct layout *layout, size_t column)
{
    const struct value_rules *_Atomic *by_column = layout->column_rules;
    const struct value_rules *own = UNLIKELY(by_column) ? by_column[column] : NULL;

    return own ? own : &layout->rules;
}

/* After a fault: whether it was a doubt, which layout_rules will now read in the column's way. */
bool layout_settle(const struct layout *layout, size_t column, enum fault fault);

/* Passes on clues that a column's values have given, for settling it later. */
void layout_note_clues(const struct layout *layout, size_t column, unsigned clues);

/* One thread's state. Set layout; the rest starts as zeros. */
struct parser {
    const struct layout *layout;
    struct splitter splitter;
    struct key_encoder encoder;
    struct buffer clues;   /* an unsigned for each column: the clues met so far */
    struct buffer scratch; /* for extract functions */
    struct batch *batch;
    size_t key;      /* where the current record's key starts */
    size_t lead;     /* the size of its first part, while batch.c builds it */
    bool again;      /* the current record met a doubt that is now settled */
    unsigned singly; /* for so many more loops, extract_many is not tried */
    bool stopped;    /* by a fault */
};

/* Parsing pauses once a batch has this many rows or this many bytes of keys. */
struct batch_limits {
    size_t rows, key_bytes;
};

/* Adds rows from offset from of batch->data to the end of its block; returns how far it got. */
size_t batch_parse(struct batch *batch, struct parser *parser, size_t from,
                   struct batch_limits limits);

/* Drops the rows and findings, and keeps the data. */
void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);
void parser_free(struct parser *parser);

/* For extract functions. parser_fault returns false, which they pass on. */
bool parser_fault(struct parser *parser, const struct fields *fields, size_t column,
                  enum fault fault);

void parser_note_new_clues(struct parser *parser, const struct fields *fields, size_t column,
                           unsigned clues);

/* The clues that the parser has met in a column. */
INLINE unsigned parser_clues(const struct parser *parser, size_t column)
{
    return column < BUFFER_COUNT(&parser->clues, unsigned)
               ? BUFFER_ITEMS(&parser->clues, unsigned)[column]
               : 0;
}

/* Notes the fault or the clues that parsing a value gave. False if there was a fault. */
INLINE bool parser_note(struct parser *parser, const struct fields *fields, size_t column,
                        enum fault fault, unsigned clues)
{
    if (UNLIKELY(fault))
        return parser_fault(parser, fields, column, fault);
    if (clues && UNLIKELY(clues & ~parser_clues(parser, column)))
        parser_note_new_clues(parser, fields, column, clues);
    return true;
}

/*
 * A faster fields_at, for an even scan: one with no CR, whose records all have this many fields.
 * The hot loops are built twice, so that the compiler knows which kind they have.
 */
INLINE struct fields even_fields(const struct scan *scan, struct splitter *splitter,
                                 const char *base, size_t index, size_t width)
{
    const uint32_t *marks = scan->marks + index * width;

    assert(index < scan->records && scan->ends[index] == index * width);
    return (struct fields){base, marks, width, marks[width], scan->quoted, splitter};
}

/* field_present, which is simpler in an even scan. */
INLINE struct text field_in(const struct fields *fields, size_t column, bool even)
{
    const uint32_t start = fields->marks[column] + 1;

    return even ? (struct text){fields->base + start, fields->marks[column + 1] - start}
                : field_present(fields, column);
}

INLINE struct fields range_fields(const struct record_range *records, const struct scan *scan,
                                  size_t index, bool even)
{
    struct splitter *splitter = &records->parser->splitter;

    index += records->first;
    return even ? even_fields(scan, splitter, records->base, index, records->even_width)
                : fields_at(scan, splitter, records->base, index);
}

/* For extract functions: the key of the record in hand. */
INLINE struct text parser_key(const struct parser *parser)
{
    return text_from(buffer_text(&parser->batch->keys), parser->key);
}

INLINE struct row *batch_rows(const struct batch *batch)
{
    return BUFFER_ITEMS(&batch->rows, struct row);
}

INLINE struct text row_record(const struct batch *batch, const struct row *row)
{
    return (struct text){batch->data.data + row->start, row->size};
}

INLINE struct text row_key(const struct batch *batch, const struct row *row)
{
    return (struct text){batch->keys.data + row->key, row[1].key - row->key};
}

#endif
