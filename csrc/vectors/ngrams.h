/* Hashes the character n-grams of words, exactly as fastText does, so that its models work here. */
#pragma once

#include "../common.h"

typedef struct {
    int32_t shortest, longest; /* in characters */
    uint32_t n_buckets;
} fe_ngram_rule;

#define EMPTY_HASH 2166136261u

/* FNV-1a, but over signed bytes, as every published fastText model has it. */
static inline uint32_t hash_byte(uint32_t hash, uint8_t byte) {
    return (hash ^ (uint32_t)(int8_t)byte) * 16777619u;
}

static inline bool continues_character(uint8_t byte) { return (byte & 0xC0) == 0x80; }

/* Counts the n-grams that begin at `start` in a word that stands between '<' and '>'. Unless
 * `buckets` is NULL, writes the bucket of each, counted from `first_bucket`. */
SPECIALISED int64_t hash_ngrams_at(fe_ngram_rule rule, const uint8_t *word, int64_t n_bytes,
                                   int64_t start, int32_t first_bucket, int32_t *buckets) {
    if (continues_character(word[start]))
        return 0;
    uint32_t hash = EMPTY_HASH;
    int64_t count = 0;
    for (int64_t length = 1, next = start; length <= rule.longest && next < n_bytes; length++) {
        do
            hash = hash_byte(hash, word[next++]);
        while (next < n_bytes && continues_character(word[next]));
        const bool is_bracket = length == 1 && (start == 0 || next == n_bytes);
        if (length < rule.shortest || is_bracket)
            continue;
        if (buckets)
            buckets[count] = first_bucket + (int32_t)(hash % rule.n_buckets);
        count++;
    }
    return count;
}

/* Word i is the UTF-8 in spellings[bounds[i] .. bounds[i + 1]), already between '<' and '>'.
 * Writes where each word's n-grams end, and unless `buckets` is NULL, the bucket of each. */
void fe_hash_ngrams(fe_ngram_rule rule, const uint8_t *spellings, const int64_t *bounds,
                    int64_t n_words, int64_t *ends, int32_t *buckets);
