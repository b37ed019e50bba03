#include "dispatch.h"

#if FE_X86
#include <immintrin.h>

FE_TARGET_BEGIN("avx2,fma,f16c,bmi,bmi2,popcnt,prfchw")

#define LANES 8
#define REGISTERS 16
#include "vector.h"

SPECIALISED vec vec_load_bytes(const int8_t *from) {
    return vec_of_counts((ivec)_mm256_cvtepi8_epi32(_mm_loadl_epi64((const void *)from)));
}

SPECIALISED vec vec_load_halves(const uint16_t *from) {
    return _mm256_cvtph_ps(_mm_loadu_si128((const void *)from));
}

SPECIALISED vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }
SPECIALISED vec vec_min(vec a, vec b) { return _mm256_min_ps(a, b); }
SPECIALISED vec vec_max(vec a, vec b) { return _mm256_max_ps(a, b); }
SPECIALISED uvec uvec_min(uvec a, uvec b) { return (uvec)_mm256_min_epu32((__m256i)a, (__m256i)b); }
SPECIALISED vec vec_inverse_root(vec v) { return _mm256_rsqrt_ps(v); }

SPECIALISED float vec_sum(vec v) {
    __m128 sum = _mm_add_ps(_mm256_castps256_ps128(v), _mm256_extractf128_ps(v, 1));
    sum = _mm_add_ps(sum, _mm_movehl_ps(sum, sum));
    return sum[0] + sum[1];
}

/* Each fold halves the number of vectors, and of partial sums for each. Blends are cheaper than
 * shuffles, and much cheaper than the horizontal addition. */
SPECIALISED vec fold_singles(vec a, vec b) {
    return _mm256_blend_ps(a, b, 0xAA) + _mm256_permute_ps(_mm256_blend_ps(b, a, 0xAA), 0xB1);
}

SPECIALISED vec fold_pairs(vec a, vec b) {
    return _mm256_blend_ps(a, b, 0xCC) + _mm256_shuffle_ps(a, b, 0x4E);
}

SPECIALISED vec vec_sum_each(const vec v[LANES]) {
    const vec low = fold_pairs(fold_singles(v[0], v[1]), fold_singles(v[2], v[3]));
    const vec high = fold_pairs(fold_singles(v[4], v[5]), fold_singles(v[6], v[7]));
    return _mm256_blend_ps(low, high, 0xF0) + _mm256_permute2f128_ps(low, high, 0x21);
}

/* Within each 128-bit half. */
SPECIALISED void transpose_fours(const vec from[4], vec to[4]) {
    const vec low = _mm256_unpacklo_ps(from[0], from[1]),
              high = _mm256_unpackhi_ps(from[0], from[1]);
    const vec next_low = _mm256_unpacklo_ps(from[2], from[3]);
    const vec next_high = _mm256_unpackhi_ps(from[2], from[3]);
    to[0] = _mm256_shuffle_ps(low, next_low, 0x44), to[1] = _mm256_shuffle_ps(low, next_low, 0xEE);
    to[2] = _mm256_shuffle_ps(high, next_high, 0x44);
    to[3] = _mm256_shuffle_ps(high, next_high, 0xEE);
}

SPECIALISED void vec_transpose(const vec from[LANES], vec to[LANES]) {
    vec v[LANES];
    transpose_fours(from, v), transpose_fours(from + 4, v + 4);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        to[i] = _mm256_permute2f128_ps(v[i], v[i + 4], 0x20);
        to[i + 4] = _mm256_permute2f128_ps(v[i], v[i + 4], 0x31);
    }
}

SPECIALISED vec vec_running_sum(vec v) {
    v += (vec)_mm256_slli_si256((__m256i)v, 4);
    v += (vec)_mm256_slli_si256((__m256i)v, 8);
    const vec ends = _mm256_permute_ps(v, 0xFF);
    return v + _mm256_permute2f128_ps(ends, ends, 0x08);
}

SPECIALISED uint32_t mask_bits(ivec mask) { return (uint32_t)_mm256_movemask_ps((vec)mask); }

#define KERNEL_TABLE fe_avx2_kernels
#include "../kernels/table.inc"

FE_TARGET_END
#endif
