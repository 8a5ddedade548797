#include "io/footer.h"

#include "lib/fault.h"
#include "sys/fd.h"
#include "sys/report.h"

struct footer {
    struct source source;
    uint64_t lines;
    size_t safe; /* the bytes of held that are known to stand above the footer */
};

/* Where the last lines of text begin, or 0 if it has no more than those. */
static size_t start_of_last_lines(struct text text, uint64_t lines, const char *name)
{
    size_t at = text.size;

    for (; lines && at; lines--) {
        at -= text.data[at - 1] == '\n';
        while (at && text.data[at - 1] == '\r')
            at--;
        while (at && text.data[at - 1] != '\n' && text.data[at - 1] != '\r')
            at--;
    }
    if (text.size - at > MAX_RECORD_SIZE)
        die("%s: the footer is longer than the limit of 64 MiB; check --footer and the line ends",
            name);
    return at;
}

uint64_t footer_offset(int fd, const char *name, uint64_t size, uint64_t lines)
{
    struct buffer tail = {0};
    size_t start = 0;

    while (start == 0 && tail.size < size) {
        size_t wanted = min_size(size, 2 * tail.size + 4 * KIB);
        tail.size = 0;
        read_exactly(fd, name, buffer_extend(&tail, wanted), wanted, size - wanted);
        start = start_of_last_lines(buffer_text(&tail), lines, name);
    }
    uint64_t offset = size - tail.size + start;
    buffer_free(&tail);
    return offset;
}

static size_t read_above_footer(struct source *source, char *to, size_t room)
{
    struct footer *footer = (struct footer *)source;

    while (source->taken == footer->safe) {
        footer->safe = 0;
        if (!source_refill(source))
            return 0;
        footer->safe = start_of_last_lines(buffer_text(&source->held), footer->lines, source->name);
    }
    size_t size = min_size(room, footer->safe - source->taken);
    memcpy(to, source->held.data + source->taken, size);
    source->taken += size;
    return size;
}

struct source *footer_layer(struct source *below, uint64_t lines)
{
    struct footer *footer = source_layer(below, sizeof *footer);

    footer->source.read = read_above_footer;
    footer->lines = lines;
    return &footer->source;
}
