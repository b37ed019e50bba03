#include "ngrams.h"

void fe_hash_ngrams(fe_ngram_rule rule, const uint8_t *spellings, const int64_t *bounds,
                    int64_t n_words, int64_t *ends, int32_t *buckets) {
    int64_t count = 0;
    for (int64_t word = 0; word < n_words; word++) {
        const int64_t begin = bounds[word], end = bounds[word + 1];
        for (int64_t start = begin; start < end; start++) {
            if (continues_character(spellings[start]))
                continue;
            uint32_t hash = EMPTY_HASH;
            int64_t next = start;
            for (int64_t length = 1; length <= rule.longest && next < end; length++) {
                do
                    hash = hash_byte(hash, spellings[next++]);
                while (next < end && continues_character(spellings[next]));
                const bool is_bracket = length == 1 && (start == begin || next == end);
                if (length < rule.shortest || is_bracket)
                    continue;
                if (buckets)
                    buckets[count] = (int32_t)(hash % rule.n_buckets);
                count++;
            }
        }
        ends[word] = count;
    }
}
