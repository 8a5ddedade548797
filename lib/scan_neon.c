/* The scanner's primitives for NEON, which every 64-bit Arm processor has. */
#include "lib/scan_kernel.h"

#ifdef __AARCH64EL__
#include <arm_neon.h>

static inline uint64_t match_neon(const char *bytes, char byte)
{
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t hits[4];

    for (size_t i = 0; i < 4; i++) {
        uint8x16_t sixteen = vld1q_u8((const uint8_t *)bytes + 16 * i);
        hits[i] = vandq_u8(vceqq_u8(sixteen, vdupq_n_u8((uint8_t)byte)), weights);
    }
    uint8x16_t sums = vpaddq_u8(vpaddq_u8(hits[0], hits[1]), vpaddq_u8(hits[2], hits[3]));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
}

DEFINE_SCAN_PATH(neon, , NULL, match_neon, prefix_xor_by_shifts, list_ends_by_threes,
                 list_bits_by_eights);
#endif
