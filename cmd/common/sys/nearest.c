#include "sys/nearest.h"

#include "sys/report.h"

enum { LONGEST_COMPARED = 64, MOST_EDITS = 2, SHORTEST_PREFIX = 3 };

static bool alike(char a, char b)
{
    return a == b || (is_letter(a) && (a | 0x20) == (b | 0x20));
}

/* How many bytes must be added, dropped, changed or swapped with a neighbour to turn a into b. */
static size_t edit_distance(struct text a, struct text b)
{
    size_t edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1]; /* between prefixes of a and b */

    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            if (i == 0 || j == 0) {
                edits[i][j] = i + j;
                continue;
            }
            edits[i][j] = min_size(min_size(edits[i - 1][j], edits[i][j - 1]) + 1,
                                   edits[i - 1][j - 1] + !alike(a.data[i - 1], b.data[j - 1]));
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1]))
                edits[i][j] = min_size(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a.size][b.size];
}

void nearest_consider(struct nearest *nearest, struct text name)
{
    struct text word = nearest->word;
    size_t shorter = min_size(word.size, name.size), longer = max_size(word.size, name.size);

    if (shorter == 0 || longer > LONGEST_COMPARED)
        return;
    size_t distance = edit_distance(word, name);
    if (distance > min_size(longer / 3, MOST_EDITS)) {
        /* One may still begin the other, as time does timestamp. A slip of the finger is nearer. */
        if (shorter < SHORTEST_PREFIX || distance != longer - shorter ||
            edit_distance((struct text){word.data, shorter}, (struct text){name.data, shorter}))
            return;
        distance += MOST_EDITS;
    }
    if (!nearest->best.size || distance < nearest->distance)
        *nearest = (struct nearest){word, name, distance};
}

const char *nearest_hint(const struct nearest *nearest)
{
    return nearest->best.size ? format_string("; did you mean %s?", QUOTED(nearest->best)) : "";
}

const char *nearest_hint_among(struct text word, name_source *names)
{
    struct nearest nearest = {word};

    for (size_t i = 0; names(i); i++)
        nearest_consider(&nearest, text_of(names(i)));
    return nearest_hint(&nearest);
}
