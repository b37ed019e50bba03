#include "dispatch.h"

#if FE_X86
#include <immintrin.h>

FE_TARGET_BEGIN("avx512f,avx512dq,avx512bw,avx512vl,avx2,fma,bmi,bmi2,popcnt,prfchw")

#define LANES 16
#define REGISTERS 32
#include "vector.h"

SPECIALISED vec vec_load_bytes(const int8_t *from) {
    return vec_of_counts((ivec)_mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)from)));
}

SPECIALISED vec vec_load_halves(const uint16_t *from) {
    return _mm512_cvtph_ps(_mm256_loadu_si256((const void *)from));
}

SPECIALISED vec vec_fma(vec a, vec b, vec c) { return _mm512_fmadd_ps(a, b, c); }
SPECIALISED vec vec_min(vec a, vec b) { return _mm512_min_ps(a, b); }
SPECIALISED vec vec_max(vec a, vec b) { return _mm512_max_ps(a, b); }
SPECIALISED uvec uvec_min(uvec a, uvec b) { return (uvec)_mm512_min_epu32((__m512i)a, (__m512i)b); }
SPECIALISED vec vec_inverse_root(vec v) { return _mm512_rsqrt14_ps(v); }

SPECIALISED float vec_sum(vec v) {
    v += _mm512_shuffle_f32x4(v, v, 0x4E);
    v += _mm512_shuffle_f32x4(v, v, 0xB1);
    v += _mm512_shuffle_ps(v, v, 0x4E);
    return v[0] + v[1];
}

/* Four vectors become one, whose every 128-bit quarter holds a partial sum of each. */
SPECIALISED vec fold_within_quarters(const vec v[4]) {
    const vec low = _mm512_unpacklo_ps(v[0], v[1]) + _mm512_unpackhi_ps(v[0], v[1]);
    const vec high = _mm512_unpacklo_ps(v[2], v[3]) + _mm512_unpackhi_ps(v[2], v[3]);
    return _mm512_shuffle_ps(low, high, 0x44) + _mm512_shuffle_ps(low, high, 0xEE);
}

SPECIALISED vec fold_quarters(vec a, vec b) {
    return _mm512_shuffle_f32x4(a, b, 0x88) + _mm512_shuffle_f32x4(a, b, 0xDD);
}

SPECIALISED vec vec_sum_each(const vec v[LANES]) {
    return fold_quarters(fold_quarters(fold_within_quarters(v), fold_within_quarters(v + 4)),
                         fold_quarters(fold_within_quarters(v + 8), fold_within_quarters(v + 12)));
}

/* Within each 128-bit quarter. */
SPECIALISED void transpose_fours(const vec from[4], vec to[4]) {
    const vec low = _mm512_unpacklo_ps(from[0], from[1]),
              high = _mm512_unpackhi_ps(from[0], from[1]);
    const vec next_low = _mm512_unpacklo_ps(from[2], from[3]);
    const vec next_high = _mm512_unpackhi_ps(from[2], from[3]);
    to[0] = _mm512_shuffle_ps(low, next_low, 0x44), to[1] = _mm512_shuffle_ps(low, next_low, 0xEE);
    to[2] = _mm512_shuffle_ps(high, next_high, 0x44);
    to[3] = _mm512_shuffle_ps(high, next_high, 0xEE);
}

SPECIALISED void vec_transpose(const vec from[LANES], vec to[LANES]) {
    vec v[LANES];
    UNROLLED
    for (int i = 0; i < LANES; i += 4)
        transpose_fours(from + i, v + i);
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const vec even = _mm512_shuffle_f32x4(v[i], v[i + 4], 0x88);
        const vec odd = _mm512_shuffle_f32x4(v[i], v[i + 4], 0xDD);
        const vec next_even = _mm512_shuffle_f32x4(v[i + 8], v[i + 12], 0x88);
        const vec next_odd = _mm512_shuffle_f32x4(v[i + 8], v[i + 12], 0xDD);
        to[i] = _mm512_shuffle_f32x4(even, next_even, 0x88);
        to[i + 4] = _mm512_shuffle_f32x4(odd, next_odd, 0x88);
        to[i + 8] = _mm512_shuffle_f32x4(even, next_even, 0xDD);
        to[i + 12] = _mm512_shuffle_f32x4(odd, next_odd, 0xDD);
    }
}

SPECIALISED vec vec_running_sum(vec v) {
    const ivec lanes = lane_numbers();
    UNROLLED
    for (int shift = 1; shift < LANES; shift *= 2)
        v += _mm512_maskz_permutexvar_ps((uint16_t)(0xFFFF << shift), (__m512i)(lanes - shift), v);
    return v;
}

SPECIALISED uint32_t mask_bits(ivec mask) { return _mm512_movepi32_mask((__m512i)mask); }

#define KERNEL_TABLE fe_avx512_kernels
#include "../kernels/table.inc"

FE_TARGET_END
#endif
