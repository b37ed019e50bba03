/* No intrinsics: the compiler maps four lanes onto whatever the baseline CPU has. */
#include "dispatch.h"

#define LANES 4
#define REGISTERS 16
#include "vector.h"

SPECIALISED vec vec_load_bytes(const int8_t *from) {
    return vec_of_counts((ivec){from[0], from[1], from[2], from[3]});
}

/* Each field moves to its place in a float32, and the product mends the exponent's bias. */
SPECIALISED vec vec_load_halves(const uint16_t *from) {
    const uvec bits = {from[0], from[1], from[2], from[3]};
    return (vec)((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13) * 0x1p112f;
}

SPECIALISED vec vec_fma(vec a, vec b, vec c) { return a * b + c; }

SPECIALISED vec vec_min(vec a, vec b) { return vec_select(a < b, a, b); }
SPECIALISED vec vec_max(vec a, vec b) { return vec_select(a > b, a, b); }
SPECIALISED uvec uvec_min(uvec a, uvec b) { return b ^ ((a ^ b) & (uvec)(a < b)); }
SPECIALISED float vec_sum(vec v) { return (v[0] + v[2]) + (v[1] + v[3]); }

SPECIALISED vec vec_inverse_root(vec v) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = __builtin_sqrtf(v[lane]);
    return 1 / v;
}

SPECIALISED vec fold(vec a, vec b) {
    return (vec){a[0], a[2], b[0], b[2]} + (vec){a[1], a[3], b[1], b[3]};
}

SPECIALISED vec vec_sum_each(const vec v[LANES]) {
    return fold(fold(v[0], v[1]), fold(v[2], v[3]));
}

SPECIALISED void vec_transpose(const vec from[LANES], vec to[LANES]) {
    UNROLLED
    for (int i = 0; i < LANES; i++)
        to[i] = (vec){from[0][i], from[1][i], from[2][i], from[3][i]};
}

SPECIALISED vec vec_running_sum(vec v) {
    v += (vec){0, v[0], v[1], v[2]};
    return v + (vec){0, 0, v[0], v[1]};
}

SPECIALISED uint32_t mask_bits(ivec mask) {
    const uvec bits = (uvec)mask & (uvec){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

#define KERNEL_TABLE fe_portable_kernels
#include "../kernels/table.inc"
