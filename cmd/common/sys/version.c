#include "sys/version.h"

#include <xxhash.h>

uint64_t version_of_status(const struct stat *status)
{
    const uint64_t facts[] = {status->st_dev, status->st_ino, (uint64_t)status->st_size,
                              (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec};

    return S_ISREG(status->st_mode) ? XXH3_64bits(facts, sizeof facts) | 1 : NO_VERSION;
}

uint64_t version_of(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 ? version_of_status(&status) : NO_VERSION;
}
