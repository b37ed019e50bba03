#include "dispatch.h"

#if FE_ARM
#include <arm_neon.h>

#define LANES 4
#define REGISTERS 32
#include "vector.h"

SPECIALISED vec vec_load_bytes(const int8_t *from) {
    uint32_t four;
    memcpy(&four, from, sizeof four);
    return vec_of_counts(vmovl_s16(vget_low_s16(vmovl_s8(vcreate_s8(four)))));
}

SPECIALISED vec vec_load_halves(const uint16_t *from) {
    return vcvt_f32_f16(vreinterpret_f16_u16(vld1_u16(from)));
}

SPECIALISED vec vec_fma(vec a, vec b, vec c) { return vfmaq_f32(c, a, b); }
SPECIALISED vec vec_min(vec a, vec b) { return vminq_f32(a, b); }
SPECIALISED vec vec_max(vec a, vec b) { return vmaxq_f32(a, b); }
SPECIALISED uvec uvec_min(uvec a, uvec b) { return vminq_u32(a, b); }
SPECIALISED float vec_sum(vec v) { return vaddvq_f32(v); }

SPECIALISED vec vec_inverse_root(vec v) {
    const vec estimate = vrsqrteq_f32(v);
    return estimate * vrsqrtsq_f32(v * estimate, estimate);
}

SPECIALISED vec vec_sum_each(const vec v[LANES]) {
    return vpaddq_f32(vpaddq_f32(v[0], v[1]), vpaddq_f32(v[2], v[3]));
}

SPECIALISED void vec_transpose(const vec from[LANES], vec to[LANES]) {
    const vec low = vzip1q_f32(from[0], from[2]), next_low = vzip1q_f32(from[1], from[3]);
    const vec high = vzip2q_f32(from[0], from[2]), next_high = vzip2q_f32(from[1], from[3]);
    to[0] = vzip1q_f32(low, next_low), to[1] = vzip2q_f32(low, next_low);
    to[2] = vzip1q_f32(high, next_high), to[3] = vzip2q_f32(high, next_high);
}

SPECIALISED vec vec_running_sum(vec v) {
    v += vextq_f32(vec_zero(), v, 3);
    return v + vextq_f32(vec_zero(), v, 2);
}

SPECIALISED uint32_t mask_bits(ivec mask) { return vaddvq_u32((uvec)mask & (uvec){1, 2, 4, 8}); }

#define KERNEL_TABLE fe_neon_kernels
#include "../kernels/table.inc"
#endif
