/* The vector types and operations that kernels are written in.
 *
 * An instruction set's file defines LANES and REGISTERS, includes this, and supplies the operations
 * declared at the end. Arithmetic and comparison use the compiler's own operators. */
#pragma once

#include "../common.h"

typedef float vec __attribute__((vector_size(4 * LANES)));
typedef int32_t ivec __attribute__((vector_size(4 * LANES)));
typedef uint32_t uvec __attribute__((vector_size(4 * LANES)));

/* As an array of floats: a store through it cannot change a pointer, as one by memcpy could. */
typedef float unaligned_vec __attribute__((vector_size(4 * LANES), aligned(4)));
typedef int32_t unaligned_ivec __attribute__((vector_size(4 * LANES), aligned(4)));

SPECIALISED vec vec_load(const float *from) { return *(const unaligned_vec *)from; }
SPECIALISED void vec_store(float *to, vec v) { *(unaligned_vec *)to = v; }
SPECIALISED vec vec_zero(void) { return (vec){0}; }
SPECIALISED vec vec_splat(float x) { return x - vec_zero(); }
SPECIALISED vec vec_where(ivec mask, vec v) { return (vec)(mask & (ivec)v); }
SPECIALISED ivec ivec_load(const int32_t *from) { return *(const unaligned_ivec *)from; }
SPECIALISED void ivec_store(int32_t *to, ivec v) { *(unaligned_ivec *)to = v; }
SPECIALISED vec vec_of_counts(ivec counts) { return __builtin_convertvector(counts, vec); }
SPECIALISED vec vec_load_counts(const int32_t *from) { return vec_of_counts(ivec_load(from)); }

SPECIALISED vec vec_select(ivec mask, vec where_set, vec elsewhere) {
    return (vec)((mask & (ivec)where_set) | (~mask & (ivec)elsewhere));
}

/* 0, 1, 2 and so on. */
SPECIALISED ivec lane_numbers(void) {
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return ivec_load(numbers);
}

/* The inverse of mask_bits. */
SPECIALISED ivec mask_of_bits(uint32_t bits) { return ((int32_t)bits & 1 << lane_numbers()) != 0; }

/* By single loads: on most CPUs the gather instructions are no faster, and on some much slower. */
SPECIALISED vec vec_gather(const float *table, const int32_t *indices) {
    vec v = vec_zero();
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        v[lane] = table[(uint32_t)indices[lane]];
    return v;
}

/* LANES numbers that are stored as int8, or as float16. */
SPECIALISED vec vec_load_bytes(const int8_t *from);
SPECIALISED vec vec_load_halves(const uint16_t *from);

/* a * b + c, fused where the instruction set can. */
SPECIALISED vec vec_fma(vec a, vec b, vec c);
SPECIALISED vec vec_min(vec a, vec b);
SPECIALISED vec vec_max(vec a, vec b);
SPECIALISED uvec uvec_min(uvec a, uvec b);

/* 1 / sqrt(v), to a relative error of 4e-4. */
SPECIALISED vec vec_inverse_root(vec v);

SPECIALISED float vec_sum(vec v);

/* Lane i of the result is the sum of v[i]'s lanes. */
SPECIALISED vec vec_sum_each(const vec v[LANES]);

/* Lane i of to[j] becomes lane j of from[i]. */
SPECIALISED void vec_transpose(const vec from[LANES], vec to[LANES]);

/* Lane i of the result is the sum of lanes 0..i. */
SPECIALISED vec vec_running_sum(vec v);

/* Bit i of the result says whether lane i of a comparison was true. */
SPECIALISED uint32_t mask_bits(ivec mask);
