#include "table/no_header.h"

#include "table/compose.h"
#include "table/diagnose.h"
#include "table/header_line.h"
#include "table/piece.h"
#include "value/list.h"

/* The list of --names as a record. Returns how many names it has. */
static size_t write_names(struct buffer *record, const char *list, const struct dialect *dialect)
{
    struct buffer name = {0};
    size_t count = 0;

    record->size = 0;
    for (struct text rest = text_of(list), item;; rest = text_from(rest, item.size + 1)) {
        item = list_first(rest, &name);
        if (count++)
            buffer_add_byte(record, dialect->delimiter);
        add_column_name(record, dialect, buffer_text(&name), "");
        if (item.size == rest.size)
            break;
    }
    buffer_free(&name);
    return count;
}

bool supply_header(struct search *search)
{
    const struct table *table = search->table;
    struct header *header = &search->header;
    struct buffer record = {0};

    if (table->first_name && !search->asked.delimiter)
        search->asked.delimiter = table->header.dialect.delimiter;
    peek_first(search, search->asked);
    size_t count = write_names(&record, search->settings->names, &header->dialect);
    if (!search->asked.delimiter && count != header->columns &&
        (count == 1 || memchr(buffer_text(&header->record).data, ',', header->record.size))) {
        header->dialect.delimiter = ',';
        write_names(&record, search->settings->names, &header->dialect);
    }
    header_replace(header, buffer_text(&record), "--names");
    buffer_free(&record);
    struct lookup lookup = try_header(search, header);
    if (lookup.status && table->first_name)
        refuse_other_header(search);
    if (lookup.status && !table->may_lack_columns)
        refuse_column("--names", (struct columns){header, header->columns}, lookup);
    search->reader->dialect = header->dialect;
    return true;
}

/*
 * With -H the delimiter is a comma unless -d is given. Dies if that would make one column of a
 * record such as a;b;c.
 */
static void check_comma(struct search *search)
{
    struct dialect comma = {',', search->asked.quotes, false, false};

    if (header_peek(&search->header, search->reader, search->asked, 0))
        return;
    char other = search->header.dialect.delimiter;
    if (other != ',' &&
        (header_peek(&search->header, search->reader, comma, 0) || search->header.columns == 1))
        die("%s: the first record has no comma, but has %s; give the delimiter with -d",
            WHERE(place_of(search)), QUOTED(((struct text){&other, 1})));
}

/*
 * With -H, looks up the columns by number. The first record may be a short one, so a column beyond
 * it is looked for in the next few.
 */
static void bind_numbers(struct search *search, bool piece)
{
    struct columns columns = {NULL, search->header.columns};
    struct header line = {.end = search->header.end};
    struct lookup lookup;

    for (size_t tried = 0; (lookup = bind_columns(search->table, columns)).status; tried++) {
        if ((piece || search->table->settings->ragged) && tried == 0)
            line.columns = MAX_COLUMNS;
        else if (lookup.status != LOOKUP_NO_SUCH_NUMBER || tried == LINES_SEARCHED ||
                 header_peek(&line, search->reader, search->header.dialect, line.end) ||
                 !line.columns)
            refuse_column(search->reader->name, columns, lookup);
        columns.count = max_size(columns.count, line.columns);
    }
    header_free(&line);
}

bool read_first_record(struct search *search, bool scratch)
{
    bool piece = piece_read_dialect(&search->header, search->reader, search->asked.quotes);

    if (!piece) {
        if (!search->asked.delimiter)
            check_comma(search);
        if (!search->asked.delimiter)
            search->asked.delimiter = ',';
        peek_first(search, search->asked);
    }
    if (search->header.columns == 0)
        return false;
    if (!search->table->first_name)
        bind_numbers(search, piece);
    else if (search->table->header.dialect.delimiter != search->header.dialect.delimiter)
        refuse_other_header(search);
    search->reader->dialect = search->header.dialect;
    search->reader->dialect.keep_blank |= scratch; /* any blank line in a run was a record */
    return true;
}
