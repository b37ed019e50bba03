#include "dispatch.h"

#if FE_X86
#include <immintrin.h>

FE_TARGET_BEGIN("avx2,fma,bmi,bmi2,popcnt,prfchw")

#define LANES 8
#define REGISTERS 16
#include "vector.h"

SPECIALISED vec vec_fma(vec a, vec b, vec c) { return _mm256_fmadd_ps(a, b, c); }
SPECIALISED vec vec_min(vec a, vec b) { return _mm256_min_ps(a, b); }
SPECIALISED vec vec_max(vec a, vec b) { return _mm256_max_ps(a, b); }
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
