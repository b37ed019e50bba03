#include "cooccurrence.h"

#include "../scratch.h"

/* Of the tokens from `start` on, the first that is the same word as token i. */
static int64_t first_alike(const int32_t *tokens, int64_t start, int64_t i) {
    while (tokens[start] != tokens[i])
        start++;
    return start;
}

/* No window is ever formed. A token brings its word into the windows that start after the word's
 * previous token, and a partner is in those of them that start at or before its latest token. */
fe_status fe_count_windows(const fe_pairs *shared, const fe_documents *documents, int64_t first,
                           int64_t last, int64_t *word_counts, int64_t *pair_counts) {
    const fe_pairs pairs = *shared;
    scratch memory = {0};
    int64_t *seen_until = scratch_zeros(&memory, pairs.n_watched, sizeof *seen_until);
    for (int64_t document = first; document < last && !memory.failed; document++) {
        const int64_t begin = documents->offsets[document], end = documents->offsets[document + 1];
        const int64_t starts_end = max_i64(begin, end - pairs.window) + 1;
        for (int64_t i = begin; i < end; i++) {
            const int32_t word = pairs.watched[documents->tokens[i]];
            if (word < 0)
                continue;
            const int64_t entry = max_i64(begin, i - pairs.window + 1);
            const int64_t from = max_i64(entry, seen_until[word]);
            const int64_t leaver = pairs.like_gensim ? first_alike(documents->tokens, entry, i) : i;
            const int64_t until = min_i64(leaver + 1, starts_end);
            if (from >= until)
                continue;
            word_counts[word] += until - from;
            const int64_t stop = pairs.offsets[word + 1];
            for (int64_t pair = pairs.offsets[word]; pair < stop; pair++) {
                const int64_t both_until = min_i64(until, seen_until[pairs.partners[pair]]);
                pair_counts[pair] += max_i64(0, both_until - from);
            }
            seen_until[word] = until;
        }
    }
    return scratch_release(&memory);
}
