#include "lib/scan.h"

#include "lib/buffer.h"
#include "lib/scan_kernel.h"

#include <stdatomic.h>
#include <stdlib.h>

static inline uint64_t match_portable(const char *bytes, char byte)
{
    uint64_t wanted = EVERY_BYTE * (unsigned char)byte, bits = 0;

    for (size_t at = 0; at < 64; at += 8)
        bits |= (uint64_t)zero_bytes(load_word(bytes + at) ^ wanted) << at;
    return bits;
}

DEFINE_SCAN_PATH(portable, , NULL, match_portable, prefix_xor_by_shifts, list_ends_by_threes,
                 list_bits_by_eights);

const struct scan_path *const scan_paths[] = {
#if defined(__x86_64__)
    &scan_path_avx512, &scan_path_avx2,
#elif defined(__AARCH64EL__)
    &scan_path_neon,
#endif
    &scan_path_portable, NULL};

static const struct scan_path *choose_path(void)
{
    const char *wanted = getenv("CSVTAPE_SCANNER");

    for (const struct scan_path *const *path = scan_paths; *path; path++)
        if ((!(*path)->usable || (*path)->usable()) &&
            (!wanted || !*wanted || strcmp(wanted, (*path)->name) == 0))
            return *path;
    return &scan_path_portable;
}

/* Threads that race to set this all choose the same path. */
static const struct scan_path *_Atomic chosen;

const struct scan_path *scan_path(void)
{
    if (!chosen)
        chosen = choose_path();
    return chosen;
}

void scan_records(struct scan *scan, const struct dialect *dialect, struct text text, size_t window)
{
    assert(window <= SCAN_WINDOW && text.size < UINT32_MAX);
    if (!scan->marks) {
        scan->marks = allocate(MAX_COLUMNS + PADDING + 1, sizeof *scan->marks);
        scan->ends = allocate(SCAN_WINDOW + PADDING, sizeof *scan->ends);
        scan->marks[0] = UINT32_MAX;
    }
    scan_path()->scan(scan, dialect, text, window);
}

void scan_free(struct scan *scan)
{
    free(scan->marks);
    free(scan->ends);
    *scan = (struct scan){0};
}

static bool is_separator(const struct dialect *dialect, char c)
{
    return c == dialect->delimiter || c == '\n' || (c == '\r' && dialect->bare_cr);
}

static bool is_outer_blank(const struct dialect *dialect, char c)
{
    return is_blank(c) && c != dialect->delimiter;
}

bool scan_opens_after_blanks(const struct dialect *dialect, struct text text, size_t quote)
{
    while (quote && is_outer_blank(dialect, text.data[quote - 1]))
        quote--;
    return quote == 0 || is_separator(dialect, text.data[quote - 1]);
}

bool scan_closes_field(const struct dialect *dialect, struct text text, size_t quote)
{
    size_t at = quote + 1;

    if (at < text.size && text.data[at] == '"')
        return true;
    while (at < text.size && is_outer_blank(dialect, text.data[at]))
        at++;
    if (at == text.size || is_separator(dialect, text.data[at]))
        return true;
    while (at < text.size && text.data[at] == '\r')
        at++;
    return at == text.size || text.data[at] == '\n';
}

size_t count_lines(const struct dialect *dialect, struct text text)
{
    size_t lines = scan_path()->census(text).line_feeds;

    for (size_t at = 0; dialect->bare_cr && at < text.size; at++)
        lines += text.data[at] == '\r' && (at + 1 == text.size || text.data[at + 1] != '\n');
    return lines;
}
