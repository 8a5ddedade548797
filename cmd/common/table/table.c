#include "table/table.h"
#include "table/comments.h"
#include "table/lookahead.h"
#include "table/settle.h"
#include "table/union.h"

#include <stdio.h>

bool is_scratch(const struct settings *settings, const char *path)
{
    size_t size = settings->scratch ? strlen(settings->scratch) : 0;

    return size && path && strncmp(path, settings->scratch, size) == 0 && path[size] == '/' &&
           (has_ending(path, SCRATCH_ENDING) || has_ending(path, SCRATCH_ENDING ".zst"));
}

void table_free(struct table *table)
{
    settling_free(table);
    lookahead_free(table);
    union_free(table);
    buffer_free(&table->comments);
    header_free(&table->header);
    key_spec_free(&table->layout.keys);
    buffer_free(&table->clues);
}

struct columns table_columns(const struct table *table)
{
    return (struct columns){table->settings->no_header ? NULL : &table->header,
                            table->header.columns};
}

struct excerpt table_column_label(const struct table *table, size_t column)
{
    struct excerpt label;

    if (!table->settings->no_header && column < table->header.columns &&
        header_name(&table->header, column).size)
        return excerpt_of(header_name(&table->header, column));
    snprintf(label.string, sizeof label.string, "%zu", column + 1);
    return label;
}

void table_begin_output(const struct table *table, struct sink *sink)
{
    sink->line_end = table->line_end;
    if (table->preamble.bom)
        sink_write(sink, text_of(UTF8_BOM));
    if (table->preamble.separator) {
        buffer_format(&sink->pending, "sep=%c", table->header.dialect.delimiter);
        sink_end_record(sink);
    }
}

static void write_top(const struct table *table, struct sink *sink, bool marked)
{
    table_begin_output(table, sink);
    if (!table->first_name || table->settings->no_header)
        return;
    for (struct text rest = buffer_text(&table->comments); rest.size;) {
        size_t size = (size_t)((const char *)memchr(rest.data, '\n', rest.size) - rest.data);
        sink_record(sink, (struct text){rest.data, size});
        rest = text_from(rest, size + 1);
    }
    if (marked && (table->comments.size || table->header.record.data[0] == '#')) {
        buffer_add(&sink->pending, text_of(END_OF_COMMENTS));
        sink_end_record(sink);
    }
    sink_record(sink, buffer_text(&table->header.record));
}

void table_write_header(const struct table *table, struct sink *sink)
{
    write_top(table, sink, false);
}

void table_write_run_header(const struct table *table, struct sink *sink)
{
    write_top(table, sink, true);
}
