#include "io/source_open.h"

#include "io/decompress.h"
#include "io/recode.h"
#include "io/source_file.h"
#include "sys/report.h"
#include "sys/tempfile.h"

/* The first bytes by which a format is known. */
struct signature {
    struct text magic;
    struct source *(*layer)(struct source *); /* NULL if it cannot be read */
    size_t memory;                            /* that the layer may take */
    const char *complaint;                    /* follows "this is", if there is no layer */
    char free_bits; /* the bits of the first byte that may have any value */
};

/* clang-format off */
static const struct signature signatures[] = {
    {{"\x1f\x8b", 2}, gunzip_layer, 128 * KIB, NULL},
    {{"\x28\xb5\x2f\xfd", 4}, unzstd_layer, 9 * MIB, NULL}, /* the window of zstd -19 */
    {{"\x50\x2a\x4d\x18", 4}, unzstd_layer, 9 * MIB, NULL, 0x0f}, /* a skippable frame */
    {{"PK\x03\x04", 4}, NULL, 0, "a zip archive or a workbook; unzip it, or save it as CSV"},
    {{"\xd0\xcf\x11\xe0", 4}, NULL, 0, "a workbook; save it as CSV"},
    {{"PAR1\x15", 5}, NULL, 0, "a Parquet file; export it as CSV"},
    {{"\xfd" "7zXZ", 5}, NULL, 0, "packed with xz; pipe it through xz -dc"},
    {{"BZh91AY&", 8}, NULL, 0, "packed with bzip2; pipe it through bzip2 -dc"},
};
/* clang-format on */

static bool begins_like(struct text bytes, const struct signature *signature)
{
    size_t size = min_size(bytes.size, signature->magic.size);

    return size == 0 || ((bytes.data[0] & ~signature->free_bits) == signature->magic.data[0] &&
                         memcmp(bytes.data + 1, signature->magic.data + 1, size - 1) == 0);
}

/* Waits for a further byte only while the ones so far match, since the input may be live. */
static const struct signature *sniff(struct source *file)
{
    struct buffer *held = &file->held;

    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        size_t size = signatures[i].magic.size;
        while (held->size < size && begins_like(buffer_text(held), &signatures[i]) &&
               source_file_peek(file))
            continue;
        if (held->size >= size && begins_like(buffer_text(held), &signatures[i]))
            return &signatures[i];
    }
    return NULL;
}

bool has_signature(struct text start)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (start.size >= signatures[i].magic.size && begins_like(start, &signatures[i]))
            return true;
    return false;
}

struct source *source_open(const char *path, const char *encoding, bool run)
{
    struct source *file = source_on_file(path, run);
    const struct signature *signature = sniff(file);

    if (signature && !signature->layer)
        die("%s: this is %s", file->name, signature->complaint);
    if (file->held.size == 0 && (has_ending(path, ".gz") || has_ending(path, ".zst")))
        die("%s: the compressed file has no bytes at all; get a whole copy", path);
    if (signature || encoding)
        source_file_mark_encoded(file);
    struct source *source = signature ? signature->layer(file) : file;
    return encoding ? recode_layer(source, encoding) : source;
}

size_t source_decompression_memory(const char *path)
{
    if (!source_is_file(path))
        return 0; /* looking would use the bytes up */
    struct source *file = source_on_file(path, false);
    const struct signature *signature = sniff(file);
    source_close(file);
    return signature ? signature->memory : 0;
}
