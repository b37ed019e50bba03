/* Stands in for the compiler's header, so that the AVX-512 kernels can be tested on any CPU.
 * The intrinsics come from SIMDe (Debian's libsimde-dev); see .ci/builds. */
#pragma once

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>
#include <simde/x86/f16c.h>
#include <simde/x86/fma.h>

#ifndef _mm512_rsqrt14_ps /* SIMDe 0.7 lacks it */
#define _mm512_rsqrt14_ps(v) (1 / _mm512_sqrt_ps(v))
#endif

#ifndef _mm512_shuffle_f32x4 /* SIMDe 0.7 has the function but not its usual name */
#define _mm512_shuffle_f32x4 simde_mm512_shuffle_f32x4
#endif

#ifndef _mm512_cvtph_ps /* SIMDe 0.7 has these two only at half the width */
#define _mm512_cvtph_ps(v)                                                                         \
    _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_cvtph_ps(_mm256_castsi256_si128(v))),         \
                       _mm256_cvtph_ps(_mm256_extracti128_si256(v, 1)), 1)
#endif

#ifndef _mm512_cvtepi8_epi32
#define _mm512_cvtepi8_epi32(v)                                                                    \
    _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_cvtepi8_epi32(v)),                            \
                       _mm256_cvtepi8_epi32(_mm_srli_si128(v, 8)), 1)
#endif
