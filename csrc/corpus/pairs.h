/* Counts how often words stand near each other. A meeting at distance d counts 1 / d.
 *
 * The places of some words are gathered first. Each of those words then sums its neighbours in one
 * dense row, so no pair is ever hashed, sorted or written twice. */
#pragma once

#include "documents.h"

typedef struct {
    int64_t position;
    int32_t before, after; /* how many neighbours its window has within the document */
} fe_place;

/* Counts are symmetric, so only pairs with other <= word are kept. */
typedef struct {
    int32_t word, other;
    float value;
} fe_pair;

typedef struct {
    int32_t first, count;
    int64_t *bounds; /* into `places`, by word less `first` */
    fe_place *places;
} fe_word_places;

/* Notes the words' places among the tokens begin..end-1. Each word's bound is a cursor. */
void fe_find_places(const fe_documents *documents, int64_t begin, int64_t end, int32_t window,
                    fe_word_places words);

/* Word i has the places bounds[i]..bounds[i + 1] - 1. `pairs` needs room for all that can arise. */
fe_status fe_count_pairs(const int32_t *tokens, fe_word_places words, fe_pair *pairs,
                         int64_t *n_pairs);

/* Adds to each word's count the documents begin..end-1 that hold it. `latest` starts as zeros. */
void fe_count_documents(const fe_documents *documents, int64_t begin, int64_t end, int64_t *latest,
                        int64_t *counts);
