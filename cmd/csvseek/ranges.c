#include "csvseek/ranges.h"

/* No part of a key begins with this byte, or a greater one. */
#define AFTER_ALL_PARTS '\xff'

/* How a key compares by value with a bound, and where that was decided. */
struct verdict {
    int order;
    size_t part;                /* the first that differs */
    size_t in_key, in_bound;    /* where it begins */
    size_t after_last_spelling; /* in the key, before that part; 0 if there is none */
};

static struct text value_of(struct text key, struct key_span span)
{
    return (struct text){key.data + span.start, span.value_end - span.start};
}

static struct verdict compare(const struct key_spec *keys, struct text key,
                              const struct bound *bound, size_t parts)
{
    struct verdict verdict = {0};

    for (; verdict.part < parts; verdict.part++) {
        const struct key_part *part = &keys->parts[verdict.part];
        struct key_span ours = key_span_at(part, key, verdict.in_key),
                        theirs = key_span_at(part, buffer_text(&bound->key), verdict.in_bound);
        verdict.order =
            key_compare(value_of(key, ours), value_of(buffer_text(&bound->key), theirs));
        if (verdict.order)
            break;
        verdict.in_key = ours.end;
        verdict.in_bound = theirs.end;
        if (ours.value_end < ours.end)
            verdict.after_last_spelling = ours.end;
    }
    return verdict;
}

/* The key is too early in one part. The target has the parts before it, then those of from. */
static void aim_at_start(const struct key_spec *keys, struct range *range, struct text key,
                         struct verdict verdict)
{
    const struct text from = buffer_text(&range->from.key);
    struct key_span span = {.end = verdict.in_bound};

    buffer_set(&range->target, (struct text){key.data, verdict.in_key});
    for (size_t part = verdict.part; part < range->from.parts; part++) {
        span = key_span_at(&keys->parts[part], from, span.end);
        buffer_add(&range->target, value_of(from, span));
        if (span.value_end < span.end) /* any spelling may come first */
            break;
    }
}

static void range_free(struct range *range)
{
    buffer_free(&range->from.key);
    buffer_free(&range->to.key);
    buffer_free(&range->target);
}

/* A target that is the start of another comes before it. */
static bool comes_before(const struct range *a, const struct range *b)
{
    int order = key_compare(buffer_text(&a->target), buffer_text(&b->target));

    return order ? order < 0 : a->target.size < b->target.size;
}

static void swap(struct range *a, struct range *b)
{
    struct range held = *a;

    *a = *b;
    *b = held;
}

static void sift_first_down(struct ranges *ranges)
{
    struct range *heap = BUFFER_ITEMS(&ranges->heap, struct range);
    const size_t count = BUFFER_COUNT(&ranges->heap, struct range);

    for (size_t at = 0, child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &heap[at]))
            return;
        swap(&heap[child], &heap[at]);
    }
}

bool ranges_add(struct ranges *ranges, struct bound from, struct bound to)
{
    const struct text start = buffer_text(&from.key);
    struct range range = {from, to};

    if (compare(ranges->keys, start, &to, min_size(from.parts, to.parts)).order > 0) {
        range_free(&range);
        return false;
    }
    aim_at_start(ranges->keys, &range, start, (struct verdict){0});
    size_t at = BUFFER_COUNT(&ranges->heap, struct range);
    *BUFFER_PUSH(&ranges->heap, struct range) = range;
    for (struct range *heap = BUFFER_ITEMS(&ranges->heap, struct range);
         at && comes_before(&heap[at], &heap[(at - 1) / 2]); at = (at - 1) / 2)
        swap(&heap[at], &heap[(at - 1) / 2]);
    return true;
}

void ranges_free(struct ranges *ranges)
{
    for (size_t i = 0; i < BUFFER_COUNT(&ranges->heap, struct range); i++)
        range_free(BUFFER_ITEMS(&ranges->heap, struct range) + i);
    buffer_free(&ranges->heap);
}

bool ranges_match(struct ranges *ranges, struct text key)
{
    while (!ranges_are_over(ranges) && !ranges_lie_after(ranges, key)) {
        struct range *range = BUFFER_ITEMS(&ranges->heap, struct range);
        struct verdict from = compare(ranges->keys, key, &range->from, range->from.parts),
                       to = compare(ranges->keys, key, &range->to, range->to.parts);
        if (from.order >= 0 && to.order <= 0)
            return true;
        if (from.order < 0) {
            aim_at_start(ranges->keys, range, key, from);
        } else if (to.after_last_spelling) { /* another spelling may start the later parts again */
            buffer_set(&range->target, (struct text){key.data, to.after_last_spelling});
            buffer_add_byte(&range->target, AFTER_ALL_PARTS);
        } else {
            range_free(range);
            ranges->heap.size -= sizeof *range;
            *range = range[BUFFER_COUNT(&ranges->heap, struct range)];
        }
        ranges->moves++;
        sift_first_down(ranges);
    }
    return false;
}
