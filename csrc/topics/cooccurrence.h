/* Counts the sliding windows that hold a word, or both words of a pair, for topic coherence. */
#pragma once

#include "../corpus/documents.h"

typedef struct {
    const int32_t *watched; /* by corpus id: the word's number here, or -1 */
    int32_t n_watched;
    const int64_t *offsets; /* word a's partners are partners[offsets[a] .. offsets[a + 1]) */
    const int32_t *partners;
    int64_t window;   /* a shorter document is one window */
    bool like_gensim; /* a word leaves the window with the first of its tokens there */
} fe_pairs;

/* Adds the windows of the documents first..last-1. A pair's count is split between its two entries,
 * by which of its words comes first in the window. */
fe_status fe_count_windows(const fe_pairs *pairs, const fe_documents *documents, int64_t first,
                           int64_t last, int64_t *word_counts, int64_t *pair_counts);
