#include "bigrams.h"

void fe_join_bigrams(fe_bigrams table, fe_documents documents, int32_t *tokens, int64_t *offsets) {
    int64_t size = offsets[0] = 0;
    for (int64_t d = 0; d < documents.count; d++) {
        const int32_t *word = documents.tokens + documents.offsets[d];
        const int32_t *const end = documents.tokens + documents.offsets[d + 1];
        while (word < end) {
            int64_t length;
            const int64_t phrase = fe_find_phrase(table, word, end - word, &length);
            if (UNLIKELY(phrase >= 0)) {
                tokens[size++] = (int32_t)phrase;
                word += length;
            } else {
                tokens[size++] = *word++;
            }
        }
        offsets[d + 1] = size;
    }
}

int64_t fe_list_bigrams(fe_bigrams table, int64_t *prefixes, int64_t *n_prefixes,
                        fe_documents documents, const uint8_t *roles, int64_t *keys) {
    int64_t count = 0;
    for (int64_t d = 0; d < documents.count; d++) {
        int64_t first = -1;
        for (int64_t at = documents.offsets[d]; at < documents.offsets[d + 1]; at++) {
            const int64_t word = documents.tokens[at];
            if (roles[word] != FE_CONNECTOR) {
                if (first >= 0 && roles[word] == FE_END)
                    keys[count++] = first << 32 | word;
                first = roles[word] == FE_END ? word : -1;
            } else if (first >= 0) {
                const int64_t key = first << 32 | word;
                fe_bigram *slot = fe_bigram_slot(table, key);
                if (slot->key < 0) {
                    *slot = (fe_bigram){key, *n_prefixes - FE_FIRST_PREFIX};
                    prefixes[(*n_prefixes)++] = key;
                }
                first = -slot->phrase;
            }
        }
    }
    return count;
}
