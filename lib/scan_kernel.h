/*
 * The scanner's logic, written once over four primitives. Each instruction set passes its own as
 * constants, and the compiler inlines them.
 *
 * Text is taken 64 bytes at a time, as one bit mask per kind of byte. A prefix XOR over the quotes
 * gives the bytes inside quotes, provided that every quote opens or closes a field. One that would
 * open in the middle of a field (9") is data: it is cleared from the mask and the XOR is redone.
 */
#ifndef LIB_SCAN_KERNEL_H
#define LIB_SCAN_KERNEL_H

#include "lib/scan.h"

struct primitives {
    /* Bit i of 64 says whether bytes[i] == byte. */
    uint64_t (*match)(const char *bytes, char byte);
    /* Bit i is the XOR of bits 0 to i. */
    uint64_t (*prefix_xor)(uint64_t bits);
    /* For each line end that is the nth separator, writes first + n. May write past the last. */
    void (*list_ends)(uint32_t *list, uint64_t ends, uint64_t separators, uint32_t first);
    /* Writes base + i for each set bit i, and may overwrite up to 64 entries after them. */
    void (*list_bits)(uint32_t *list, uint64_t bits, uint32_t base);
};

/* 64 bytes of the text, from offset at. Bit i of each mask stands for byte at + i. */
struct stride {
    size_t at;
    bool whole; /* all 64 bytes are known to lie within the text */
    uint64_t quotes, line_ends, separators;
    uint64_t inside;   /* all ones if the stride begins inside quotes */
    uint64_t may_open; /* 1 if a quote in its first byte would open a field or be an escape */
};

/* The slow checks of a quote at an offset: do only blanks part it from its field's start, or end?
 */
bool scan_opens_after_blanks(const struct dialect *dialect, struct text text, size_t quote);
bool scan_closes_field(const struct dialect *dialect, struct text text, size_t quote);

INLINE uint64_t prefix_xor_by_shifts(uint64_t bits)
{
    for (unsigned shift = 1; shift < 64; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

/* lowest_bit, but 63 for no bits, so that the unrolled loops may run past the last one. */
INLINE unsigned next_bit(uint64_t bits)
{
    return lowest_bit(bits | UINT64_C(1) << 63);
}

INLINE void list_bits_by_eights(uint32_t *list, uint64_t bits, uint32_t base)
{
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, bits &= bits - 1)
            *list++ = base + next_bit(bits);
    } while (bits);
}

INLINE void list_ends_by_threes(uint32_t *list, uint64_t ends, uint64_t separators, uint32_t first)
{
    do {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++, ends &= ends - 1)
            *list++ = first + count_bits(separators & ~ends & (ends - 1));
    } while (ends);
}

INLINE void classify(struct primitives use, const struct dialect *dialect, struct text text,
                     struct stride *stride)
{
    const char *bytes = text.data + stride->at;
    size_t left = text.size - stride->at;
    uint64_t valid = !stride->whole && left < 64 ? low_bits(left) : UINT64_MAX;
    uint64_t ends = use.match(bytes, '\n') & valid;

    if (UNLIKELY(dialect->bare_cr)) {
        uint64_t before_lf = ends >> 1 | (uint64_t)(left > 64 && bytes[64] == '\n') << 63;
        ends |= use.match(bytes, '\r') & ~before_lf & valid;
    }
    stride->line_ends = ends;
    stride->separators = ends | (use.match(bytes, dialect->delimiter) & valid);
    stride->quotes = dialect->quotes ? use.match(bytes, '"') & valid : 0;
}

/* Clears stray quotes from stride->quotes, and returns the mask of the bytes inside quotes. */
INLINE uint64_t find_inside(struct primitives use, const struct dialect *dialect, struct text text,
                            struct stride *stride)
{
    for (uint64_t known_openers = stride->may_open;;) {
        uint64_t inside = use.prefix_xor(stride->quotes) ^ stride->inside;
        uint64_t may_open = (stride->separators | (stride->quotes & ~inside)) << 1 | known_openers;
        uint64_t doubtful = stride->quotes & inside & ~may_open;
        if (LIKELY(!doubtful))
            return inside;
        size_t quote = stride->at + lowest_bit(doubtful);
        if (is_blank(text.data[quote - 1]) && scan_opens_after_blanks(dialect, text, quote))
            known_openers |= doubtful & -doubtful;
        else
            stride->quotes ^= doubtful & -doubtful;
    }
}

/* Clears from stride->separators those inside quotes, and any that come after a fault. */
INLINE enum fault apply_quotes(struct primitives use, const struct dialect *dialect,
                               struct text text, struct stride *stride)
{
    uint64_t inside = find_inside(use, dialect, text, stride);
    uint64_t closing = stride->quotes & ~inside;
    uint64_t crlf = use.match(text.data + stride->at, '\r') & stride->line_ends >> 1;
    uint64_t doubtful = closing & ~((stride->separators | stride->quotes | crlf) >> 1);

    stride->separators &= ~inside;
    stride->inside = -(inside >> 63);
    stride->may_open = (stride->separators | closing) >> 63;
    for (; doubtful; doubtful &= doubtful - 1) {
        if (!scan_closes_field(dialect, text, stride->at + lowest_bit(doubtful))) {
            stride->separators &= low_bits(lowest_bit(doubtful));
            return FAULT_TEXT_AFTER_QUOTE;
        }
    }
    return FAULT_NONE;
}

/* What a scan has found so far. */
struct scanned {
    struct stride stride;
    uint32_t *marks, *ends;
    size_t marked, records;
    enum fault fault;
};

/* Scans the strides that begin before end. If quoted is false, stops at the first with a quote. */
INLINE void scan_strides(struct primitives use, struct dialect dialect, struct text text,
                         size_t end, bool quoted, struct scanned *done)
{
    struct stride *stride = &done->stride;

    for (; stride->at < end && !done->fault; stride->at += 64) {
        classify(use, &dialect, text, stride);
        if (quoted)
            done->fault = apply_quotes(use, &dialect, text, stride);
        else if (UNLIKELY(stride->quotes))
            return;
        else
            stride->may_open = stride->separators >> 63;
        uint64_t line_ends = stride->line_ends & stride->separators;
        use.list_bits(done->marks + done->marked, stride->separators, (uint32_t)stride->at);
        use.list_ends(done->ends + done->records + 1, line_ends, stride->separators,
                      (uint32_t)done->marked);
        done->marked += count_bits(stride->separators);
        done->records += count_bits(line_ends);
    }
}

INLINE void scan_kernel(struct primitives use, struct scan *scan, struct dialect dialect,
                        struct text text, size_t window)
{
    struct scanned done = {{.may_open = 1}, scan->marks, scan->ends, 1};
    const struct dialect common = {dialect.delimiter, .quotes = true};
    bool quoted = false;

    /*
     * The fast path: with the dialect constant and every stride whole, the compiler drops those
     * tests from the loops. The loop below takes the last, partial stride and other dialects.
     */
    if (dialect.quotes && !dialect.bare_cr) {
        size_t end = min_size(window, text.size / 64 * 64);
        done.stride.whole = true;
        scan_strides(use, common, text, end, false, &done);
        quoted = done.stride.at < end;
        scan_strides(use, common, text, end, true, &done);
        done.stride.whole = false;
    }
    while (done.stride.at < text.size && !done.fault &&
           (done.stride.at < window || (!done.records && done.marked <= MAX_COLUMNS))) {
        size_t at = done.stride.at;
        scan_strides(use, dialect, text, at + 1, quoted, &done);
        quoted |= done.stride.at == at;
    }
    if (!done.fault && done.stride.at >= text.size && done.stride.inside)
        done.fault = FAULT_OPEN_QUOTE;
    *scan = (struct scan){done.marks, done.ends, done.records, done.marked, quoted, done.fault};
    if ((done.records ? done.ends[1] : done.marked) > MAX_COLUMNS)
        *scan = (struct scan){done.marks, done.ends, 0, 1, quoted, FAULT_MANY_COLUMNS};
}

INLINE struct census census_kernel(struct primitives use, struct text text)
{
    size_t line_feeds = 0;
    uint64_t quotes = 0;

    for (; text.size >= 64; text = text_from(text, 64)) {
        line_feeds += count_bits(use.match(text.data, '\n'));
        quotes |= use.match(text.data, '"');
    }
    line_feeds += count_bits(use.match(text.data, '\n') & low_bits(text.size));
    quotes |= use.match(text.data, '"') & low_bits(text.size);
    return (struct census){line_feeds, quotes != 0};
}

/* Defines scan_path_NAME. TARGET is the function attribute that enables its instructions. */
#define DEFINE_SCAN_PATH(name, TARGET, usable, ...)                                                \
    TARGET static void scan_##name(struct scan *scan, const struct dialect *dialect,               \
                                   struct text text, size_t window)                                \
    {                                                                                              \
        scan_kernel((struct primitives){__VA_ARGS__}, scan, *dialect, text, window);               \
    }                                                                                              \
    TARGET static struct census census_##name(struct text text)                                    \
    {                                                                                              \
        return census_kernel((struct primitives){__VA_ARGS__}, text);                              \
    }                                                                                              \
    const struct scan_path scan_path_##name = {#name, usable, scan_##name, census_##name}

extern const struct scan_path scan_path_avx512, scan_path_avx2, scan_path_neon, scan_path_portable;

#endif
