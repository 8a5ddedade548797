#include "cli/output_name.h"

#include "sys/report.h"

#include <strings.h>

struct format {
    const char *ending, *name;
    const char *remedy;
    const char *writer; /* the tool that does write it, if any */
};

static const struct format formats[] = {
    {".parquet", "Parquet",
     "write a .csv, then run duckdb -c \"COPY (FROM 'FILE.csv') TO 'FILE.parquet'\""},
    {".jsonl", "JSON Lines", "pipe the output to csvcalc -o FILE.jsonl", "csvcalc"},
    {".json", "JSON", "pipe the output to csvcalc --to jsonl | jq -s . >FILE.json"},
    {".xlsx", "a workbook", "write a .csv, then run soffice --convert-to xlsx FILE.csv"},
    {".zip", "a zip archive", "write a .csv, then run zip FILE.zip FILE.csv"},
    {".xz", "xz", "pipe the output to xz >FILE.xz, or end the name in .gz or .zst"},
    {".bz2", "bzip2", "pipe the output to bzip2 >FILE.bz2, or end the name in .gz or .zst"},
};

/* Takes the ending, in any case, off the name if it is there. */
static bool take_ending(struct text *name, const char *ending)
{
    size_t size = strlen(ending);

    if (name->size < size || strncasecmp(name->data + name->size - size, ending, size) != 0)
        return false;
    name->size -= size;
    return true;
}

void check_output_name(const char *path, const char *tool)
{
    struct text name = text_of(path);

    if (!take_ending(&name, ".gz"))
        take_ending(&name, ".zst");
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++) {
        if (!take_ending(&name, format->ending))
            continue;
        if (format->writer && strcmp(format->writer, tool) == 0)
            return;
        die("%s: this name promises %s, which %s does not write; %s", path, format->name, tool,
            format->remedy);
    }
}
