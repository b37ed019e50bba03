#include "bigrams.h"

void fe_join_bigrams(fe_bigrams table, fe_documents documents, int32_t *tokens, int64_t *offsets) {
    int64_t size = offsets[0] = 0;
    for (int64_t d = 0; d < documents.count; d++) {
        const int32_t *word = documents.tokens + documents.offsets[d];
        const int32_t *const end = documents.tokens + documents.offsets[d + 1];
        while (word < end) {
            const int64_t phrase = word + 1 < end ? fe_phrase_of(table, word[0], word[1]) : -1;
            if (UNLIKELY(phrase >= 0)) {
                tokens[size++] = (int32_t)phrase;
                word += 2;
            } else {
                tokens[size++] = *word++;
            }
        }
        offsets[d + 1] = size;
    }
}
