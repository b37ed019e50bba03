/* Finds the letters in a block of text with the vectors that every CPU has. A byte is plain if it
 * alone says whether it is a letter, and it ends no document. */
#pragma once

#include "split.h"

enum { BLOCK_BYTES = 64, N_RUNS = sizeof((fe_scanner *)0)->firsts };

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));
typedef uint64_t two_words __attribute__((vector_size(16)));

/* A bit for each byte of a comparison's result. */
SPECIALISED uint64_t bits_of_bytes(sixteen_bytes mask) {
    const uint64_t each_byte = 0x0101010101010101;
    const two_words bits = (two_words)mask & 0x8040201008040201;
    return bits[0] * each_byte >> 56 | bits[1] * each_byte >> 56 << 8;
}

typedef struct {
    int count;        /* before the first byte that is not plain */
    uint64_t letters; /* a bit for each of those */
} plain_bytes;

SPECIALISED plain_bytes plain_bytes_at(const fe_scanner *scanner, const uint8_t *at,
                                       const uint8_t *end) {
    uint8_t padded[BLOCK_BYTES];
    if (UNLIKELY(end - at < BLOCK_BYTES))
        at = memcpy(memset(padded, 0xFF, sizeof padded), at, (size_t)(end - at));
    /* Without roles for them, all characters beyond ASCII are letters. */
    const uint8_t least_other = scanner->rules.n_roles > 0x80 ? 0x80 : 0xFF;
    plain_bytes plain = {0};
    UNROLLED
    for (; plain.count < BLOCK_BYTES; plain.count += sizeof(sixteen_bytes)) {
        sixteen_bytes bytes;
        memcpy(&bytes, at + plain.count, sizeof bytes);
        sixteen_bytes letters = (sixteen_bytes)(bytes >= 0x80);
        UNROLLED
        for (int run = 0; run < N_RUNS; run++)
            letters |= (sixteen_bytes)(bytes - scanner->firsts[run] <= scanner->spans[run]);
        plain.letters |= bits_of_bytes(letters) << plain.count;
        const two_words others = (two_words)((bytes >= least_other) | (bytes == scanner->joiner) |
                                             (bytes == scanner->rules.terminator));
        if (others[0] | others[1]) {
            plain.count += __builtin_ctzll(bits_of_bytes((sixteen_bytes)others));
            break;
        }
    }
    return plain;
}
