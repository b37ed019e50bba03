/* Hashes the character n-grams of words, exactly as fastText does, so that its models work here. */
#pragma once

#include "../common.h"

typedef struct {
    int32_t shortest, longest; /* in characters */
    uint32_t n_buckets;
} fe_ngram_rule;

#define EMPTY_HASH 2166136261u
#define HASH_PRIME 16777619u

/* FNV-1a, but over signed bytes, as every published fastText model has it. */
static inline uint32_t hash_byte(uint32_t hash, uint8_t byte) {
    return (hash ^ (uint32_t)(int8_t)byte) * HASH_PRIME;
}

static inline bool continues_character(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* Word i is the UTF-8 in spellings[bounds[i] .. bounds[i + 1]), already between '<' and '>'.
 * Writes where each word's n-grams end, and unless `buckets` is NULL, the bucket of each. */
void fe_hash_ngrams(fe_ngram_rule rule, const uint8_t *spellings, const int64_t *bounds,
                    int64_t n_words, int64_t *ends, int32_t *buckets);
