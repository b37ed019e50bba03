/* Hashes the character n-grams of words, exactly as fastText does, so that its models work here. */
#pragma once

#include "../common.h"

typedef struct {
    int32_t shortest, longest; /* in characters */
    uint32_t n_buckets;
} fe_ngram_rule;

/* Word i is the UTF-8 in spellings[bounds[i] .. bounds[i + 1]), already between '<' and '>'.
 * Writes where each word's n-grams end, and unless `buckets` is NULL, the bucket of each. */
void fe_hash_ngrams(fe_ngram_rule rule, const uint8_t *spellings, const int64_t *bounds,
                    int64_t n_words, int64_t *ends, int32_t *buckets);
