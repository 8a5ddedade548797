/* The scanner's primitives for AVX2 and AVX-512. */
#include "lib/scan_kernel.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512bw,avx512vbmi2,bmi,bmi2,popcnt,pclmul")))

static bool has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("pclmul");
}

static bool has_avx512(void)
{
    return has_avx2() && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512vbmi2");
}

AVX2 static inline uint64_t prefix_xor_clmul(uint64_t bits)
{
    __m128i product = _mm_clmulepi64_si128(_mm_cvtsi64_si128((int64_t)bits), _mm_set1_epi8(-1), 0);
    return (uint64_t)_mm_cvtsi128_si64(product);
}

AVX2 static inline uint64_t match_avx2(const char *bytes, char byte)
{
    __m256i wanted = _mm256_set1_epi8(byte);
    __m256i low = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)bytes), wanted);
    __m256i high = _mm256_cmpeq_epi8(_mm256_loadu_si256((const void *)(bytes + 32)), wanted);
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

AVX512 static inline uint64_t match_avx512(const char *bytes, char byte)
{
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(bytes), _mm512_set1_epi8(byte));
}

AVX512 static inline void list_bits_avx512(uint32_t *list, uint64_t bits, uint32_t base)
{
    const __m512i counting = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    /* The form that zeroes the rest waits, on some processors, for its last result. */
    __m512i places = _mm512_mask_compress_epi8(counting, bits, counting);

    for (unsigned done = 0;; places = _mm512_alignr_epi32(places, places, 4)) {
        __m512i sixteen = _mm512_cvtepu8_epi32(_mm512_castsi512_si128(places));
        _mm512_storeu_si512(list + done, _mm512_add_epi32(sixteen, _mm512_set1_epi32((int)base)));
        done += 16;
        if (done >= count_bits(bits))
            return;
    }
}

AVX512 static inline void list_ends_avx512(uint32_t *list, uint64_t ends, uint64_t separators,
                                           uint32_t first)
{
    list_bits_avx512(list, _pext_u64(ends, separators), first);
}

DEFINE_SCAN_PATH(avx2, AVX2, has_avx2, match_avx2, prefix_xor_clmul, list_ends_by_threes,
                 list_bits_by_eights);
DEFINE_SCAN_PATH(avx512, AVX512, has_avx512, match_avx512, prefix_xor_clmul, list_ends_avx512,
                 list_bits_avx512);
#endif
