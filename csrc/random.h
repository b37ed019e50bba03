/* Counter-based random numbers (SplitMix64).
 *
 * A draw is a function of a stream and an index, such as an epoch and a token's position. Threads
 * therefore share no state. */
#pragma once

#include "common.h"

static inline uint64_t mix_bits(uint64_t x) {
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9u;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebu;
    return x ^ (x >> 31);
}

/* The result can serve as a stream of its own. */
static inline uint64_t random_bits(uint64_t stream, uint64_t index) {
    return mix_bits(stream + (index + 1) * 0x9e3779b97f4a7c15u);
}

/* Uniform on 0..limit-1. */
static inline uint32_t random_below(uint32_t bits, uint32_t limit) {
    return (uint32_t)(((uint64_t)bits * limit) >> 32);
}

/* Uniform on [0, 1), from the high 24 bits. */
static inline float random_fraction(uint32_t bits) {
    return (float)(int32_t)(bits >> 8) * 0x1p-24f;
}
