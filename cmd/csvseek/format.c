#include "csvseek/format.h"

#include "key/encode.h"
#include "sys/fd.h"
#include "sys/version.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
#include <xxhash.h>

enum { SAMPLE_SIZE = 4096 };

const char *const fact_names[FACT_COUNT] = {"size", "modified", "sample"};

static const struct {
    const char *word;
    unsigned clue;
} clue_words[] = {
    {"point", CLUE_POINT},
    {"comma", CLUE_COMMA},
    {"not-dmy", CLUE_NOT_DMY},
    {"not-mdy", CLUE_NOT_MDY},
    {"not-ymd", CLUE_NOT_YMD},
    {"numeric", CLUE_NUMERIC_TIME},
    {"dated", CLUE_DATED_TIME},
    {"clock", CLUE_CLOCK_TIME},
    {"offset", CLUE_OFFSET},
    {"no-offset", CLUE_NO_OFFSET},
    {"epoch-s", CLUE_EPOCH_SECONDS},
    {"epoch-ms", CLUE_EPOCH_SECONDS << 1},
    {"epoch-us", CLUE_EPOCH_SECONDS << 2},
    {"epoch-ns", CLUE_EPOCH_SECONDS << 3},
    {"hours-minutes", CLUE_HOURS_MINUTES},
    {"minutes-seconds", CLUE_MINUTES_SECONDS},
    {"has-numbers", HAS_NUMBERS},
    {"has-dates", HAS_DATES},
    {"has-clocks", HAS_CLOCKS},
    {"has-text", HAS_TEXT},
};

static_assert((unsigned)CLUE_MINUTES_SECONDS < HAS_NUMBERS, "the kinds lie above the clues");

unsigned kind_of_head(char head)
{
    switch ((unsigned char)head) {
    case HEAD_EMPTY:
        return 0;
    case HEAD_TEXT:
        return HAS_TEXT;
    case HEAD_CLOCK:
        return HAS_CLOCKS;
    case HEAD_TIME:
        return HAS_DATES;
    default:
        return HAS_NUMBERS;
    }
}

void add_check(struct buffer *out, struct text start_of_row, uint64_t offset)
{
    buffer_format(out, "%08" PRIx32, (uint32_t)XXH64(start_of_row.data, start_of_row.size, offset));
}

struct facts facts_of(const char *path)
{
    struct facts facts;
    char sample[2 * SAMPLE_SIZE];
    int fd = open(path, O_RDONLY | O_CLOEXEC);

    if (fd < 0 || fstat(fd, &facts.status) != 0)
        die_errno("%s", path);
    uint64_t size = (uint64_t)facts.status.st_size, each = min_size(size, SAMPLE_SIZE);
    read_exactly(fd, path, sample, each, 0);
    read_exactly(fd, path, sample + each, each, size - each);
    close(fd);
    snprintf(facts.values[0], sizeof facts.values[0], "%" PRIu64, size);
    snprintf(facts.values[1], sizeof facts.values[1], "%jd.%09ld",
             (intmax_t)facts.status.st_mtim.tv_sec, facts.status.st_mtim.tv_nsec);
    snprintf(facts.values[2], sizeof facts.values[2], "%016" PRIx64,
             (uint64_t)XXH64(sample, 2 * each, 0));
    return facts;
}

void check_unchanged(const char *path, const struct facts *facts)
{
    if (version_of(path) != version_of_status(&facts->status))
        die("%s: the file changed while it was being read; run csvseek --index when nothing writes "
            "to it",
            path);
}

void add_clue_words(struct buffer *out, unsigned clues)
{
    const size_t start = out->size;

    for (size_t i = 0; i < COUNT_OF(clue_words); i++)
        if (clues & clue_words[i].clue)
            buffer_format(out, "%s%s", out->size > start ? " " : "", clue_words[i].word);
}

bool read_clue_words(unsigned *clues, struct text words)
{
    for (*clues = 0; words.size;) {
        const char *space = memchr(words.data, ' ', words.size);
        struct text word = {words.data, space ? (size_t)(space - words.data) : words.size};
        size_t i = 0;
        while (i < COUNT_OF(clue_words) && !text_equal(word, text_of(clue_words[i].word)))
            i++;
        if (i == COUNT_OF(clue_words))
            return false;
        *clues |= clue_words[i].clue;
        words = text_from(words, word.size + (space != NULL));
    }
    return true;
}
