/*
 * Builds a hot loop twice, and chooses at run time: for any processor, and for an x86 one with AVX2
 * and BMI2. DEFINE_TUNED(type, name, (parameters), (their names), body) defines a function whose
 * body is a call of an INLINE one. The constant avx2 tells the body which build it is in.
 */
#ifndef SYS_TUNED_H
#define SYS_TUNED_H

#include "lib/scan.h"
#include "sys/bytes.h"

#ifdef __x86_64__
#define RUNS_AVX2 (scan_path()->usable != NULL) /* only the x86 scanners test the processor */
#else
#define AVX2
#define RUNS_AVX2 false
#endif

#define DEFINE_TUNED(type, name, parameters, arguments, body)                                      \
    AVX2 static type name##_avx2 parameters                                                        \
    {                                                                                              \
        __attribute__((unused)) const bool avx2 = true;                                            \
        return body;                                                                               \
    }                                                                                              \
    __attribute__((noinline)) static type name##_plain parameters                                  \
    {                                                                                              \
        __attribute__((unused)) const bool avx2 = false;                                           \
        return body;                                                                               \
    }                                                                                              \
    static type name parameters                                                                    \
    {                                                                                              \
        return RUNS_AVX2 ? name##_avx2 arguments : name##_plain arguments;                         \
    }

#endif
