#include "io/deflate.h"

#ifdef WITH_ISAL
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>

enum { LEVEL = 3 };

struct deflater {
    struct isal_zstream stream;
    uint8_t tables[ISAL_DEF_LVL3_DEFAULT];
};

struct inflater {
    struct inflate_state state;
    struct isal_gzip_header header;
    bool past_header;
};

struct deflater *deflater_new(void)
{
    return allocate(1, sizeof(struct deflater));
}

void deflater_free(struct deflater *deflater)
{
    free(deflater);
}

uint32_t deflate_part(struct deflater *deflater, struct text text, struct buffer *out)
{
    struct isal_zstream *stream = &deflater->stream;

    isal_deflate_init(stream);
    stream->level = LEVEL;
    stream->level_buf = deflater->tables;
    stream->level_buf_size = sizeof deflater->tables;
    stream->flush = FULL_FLUSH;
    stream->next_in = (uint8_t *)text.data;
    stream->avail_in = (uint32_t)text.size;
    out->size = 0;
    do {
        stream->avail_out = (uint32_t)(text.size + KIB);
        stream->next_out = (uint8_t *)buffer_room(out, stream->avail_out);
        isal_deflate(stream);
        out->size = stream->total_out;
    } while (stream->avail_out == 0);
    return crc32_gzip_refl(0, (const unsigned char *)text.data, text.size);
}

struct inflater *inflater_new(void)
{
    struct inflater *inflater = allocate(1, sizeof *inflater);

    inflater_reset(inflater);
    return inflater;
}

void inflater_reset(struct inflater *inflater)
{
    isal_inflate_init(&inflater->state);
    isal_gzip_header_init(&inflater->header);
    inflater->state.crc_flag = ISAL_GZIP_NO_HDR_VER;
    inflater->past_header = false;
}

void inflater_free(struct inflater *inflater)
{
    free(inflater);
}

static const char *damage_of(int result)
{
    return result >= 0                         ? NULL
           : result == ISAL_INCORRECT_CHECKSUM ? "incorrect data check"
           : result == ISAL_INVALID_WRAPPER    ? "incorrect header"
                                               : "invalid code";
}

struct inflated inflate_some(struct inflater *inflater, struct text in, char *to, size_t room)
{
    struct inflate_state *state = &inflater->state;
    int result = ISAL_DECOMP_OK;

    state->next_in = (uint8_t *)in.data;
    state->avail_in = (uint32_t)in.size;
    state->next_out = (uint8_t *)to;
    state->avail_out = (uint32_t)room;
    /* isal_inflate would read the header too, but forgets its flags if it comes in parts. */
    if (!inflater->past_header) {
        result = isal_read_gzip_header(state, &inflater->header);
        inflater->past_header = result == ISAL_DECOMP_OK;
    }
    if (inflater->past_header)
        result = isal_inflate(state);
    return (struct inflated){in.size - state->avail_in, room - state->avail_out,
                             state->block_state == ISAL_BLOCK_FINISH, damage_of(result)};
}
#endif
