#include "ngrams.h"

void fe_hash_ngrams(fe_ngram_rule rule, const uint8_t *spellings, const int64_t *bounds,
                    int64_t n_words, int64_t *ends, int32_t *buckets) {
    int64_t count = 0;
    for (int64_t word = 0; word < n_words; word++) {
        const int64_t n_bytes = bounds[word + 1] - bounds[word];
        for (int64_t start = 0; start < n_bytes; start++)
            count += hash_ngrams_at(rule, spellings + bounds[word], n_bytes, start, 0,
                                    buckets ? buckets + count : NULL);
        ends[word] = count;
    }
}
