#include "io/change_check.h"

#include "sys/fd.h"
#include "sys/report.h"
#include "sys/version.h"

#include <unistd.h>

enum { SAMPLE_SIZE = 128, SAMPLE_SPACING = 256 << 10 };

void change_check_start(struct change_check *check, int fd)
{
    check->start = check->offset = (uint64_t)lseek(fd, 0, SEEK_CUR);
    check->samples = 0;
}

/* FNV-1a, which gives the same however the bytes are divided. */
static uint64_t hash_on(uint64_t hash, const char *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++)
        hash = (hash ^ (unsigned char)bytes[at]) * 0x100000001b3;
    return hash;
}

void change_check_add(struct change_check *check, struct text read)
{
    for (size_t at = 0; at < read.size;) {
        size_t past = (check->offset + at - check->start) % SAMPLE_SPACING;
        if (past < SAMPLE_SIZE)
            check->samples = hash_on(check->samples, read.data + at,
                                     min_size(SAMPLE_SIZE - past, read.size - at));
        at += SAMPLE_SPACING - past;
    }
    check->offset += read.size;
    if (read.size)
        check->last_byte = read.data[read.size - 1];
}

static bool has_same_samples(const struct change_check *check, int fd, const char *name)
{
    char sample[SAMPLE_SIZE];
    uint64_t hash = 0;

    for (uint64_t at = check->start; at < check->offset; at += SAMPLE_SPACING) {
        size_t size = min_size(SAMPLE_SIZE, check->offset - at);
        read_exactly(fd, name, sample, size, at);
        hash = hash_on(hash, sample, size);
    }
    return hash == check->samples;
}

void change_check_finish(const struct change_check *check, int fd, const char *name, bool plain)
{
    struct stat now;

    if (fstat(fd, &now) != 0)
        die_errno("%s", name);
    if (version_of_status(&now) == version_of_status(&check->opened))
        return;
    const char *change =
        now.st_size < check->opened.st_size || (uint64_t)now.st_size < check->offset ? "shrank"
        : now.st_size == check->opened.st_size || !has_same_samples(check, fd, name)
            ? "was rewritten"
        : plain && check->last_byte != '\n' && check->last_byte != '\r'
            ? "was in the middle of a growing record"
            : NULL;
    if (change)
        die("%s: the file %s while it was being read; run the command again when nothing writes "
            "to it",
            name, change);
}
