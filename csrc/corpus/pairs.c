#include "pairs.h"

#include "../scratch.h"

/* How many places early their tokens are fetched. */
enum { PLACES_AHEAD = 8 };

void fe_find_places(const fe_documents *documents, int64_t begin, int64_t end, int32_t window,
                    fe_word_places words) {
    const int64_t *bounds = documents->offsets + document_at(documents, begin);
    for (; begin < end; begin = *++bounds) {
        for (int64_t position = begin; position < min_i64(end, bounds[1]); position++) {
            const uint32_t word = (uint32_t)(documents->tokens[position] - words.first);
            if (word < (uint32_t)words.count)
                words.places[words.bounds[word]++] = (fe_place){
                    position,
                    (int32_t)min_i64(window, position - bounds[0]),
                    (int32_t)min_i64(window, bounds[1] - 1 - position),
                };
        }
    }
}

typedef struct {
    double *sums; /* by neighbour; the entry after the word's own absorbs all later words */
    int32_t *touched, n_touched;
} neighbour_sums;

/* Without branches, which would be coin tosses. */
static inline void add_neighbour(neighbour_sums *row, int32_t word, int32_t other, int distance) {
    const int32_t entry = (int32_t)min_i64(other, (int64_t)word + 1);
    row->touched[row->n_touched] = entry;
    row->n_touched += row->sums[entry] == 0;
    row->sums[entry] += 1.0f / (float)distance;
}

fe_status fe_count_pairs(const int32_t *tokens, fe_word_places words, fe_pair *pairs,
                         int64_t *n_pairs) {
    const int64_t size = (int64_t)words.first + words.count + 2;
    const int64_t last = words.bounds[words.count] - 1;
    scratch memory = {0};
    neighbour_sums row = {0};
    row.sums = scratch_zeros(&memory, size, sizeof *row.sums);
    row.touched = scratch_zeros(&memory, size, sizeof *row.touched);
    fe_pair *pair = pairs;
    for (int32_t i = 0; !memory.failed && i < words.count; i++) {
        const int32_t word = words.first + i;
        for (int64_t p = words.bounds[i]; p < words.bounds[i + 1]; p++) {
            const fe_place place = words.places[p];
            const fe_place soon = words.places[min_i64(p + PLACES_AHEAD, last)];
            __builtin_prefetch(tokens + soon.position - soon.before);
            __builtin_prefetch(tokens + soon.position + soon.after);
            for (int distance = 1; distance <= place.before; distance++)
                add_neighbour(&row, word, tokens[place.position - distance], distance);
            for (int distance = 1; distance <= place.after; distance++)
                add_neighbour(&row, word, tokens[place.position + distance], distance);
        }
        for (int32_t j = 0; j < row.n_touched; j++) {
            const int32_t other = row.touched[j];
            if (other <= word)
                *pair++ = (fe_pair){word, other, (float)row.sums[other]};
            row.sums[other] = 0;
        }
        row.n_touched = 0;
    }
    *n_pairs = pair - pairs;
    return scratch_release(&memory);
}

void fe_count_documents(const fe_documents *documents, int64_t begin, int64_t end, int64_t *latest,
                        int64_t *counts) {
    for (int64_t document = begin; document < end; document++) {
        for (int64_t i = documents->offsets[document]; i < documents->offsets[document + 1]; i++) {
            const int32_t word = documents->tokens[i];
            counts[word] += latest[word] <= document;
            latest[word] = document + 1;
        }
    }
}
