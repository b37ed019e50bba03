/* Turns training documents into the rows of their distinct words and n-grams. */
#pragma once

#include "../corpus/documents.h"
#include "keys.h"

/* What is known of each word of a corpus. */
typedef struct {
    const int32_t *rows;
    const uint32_t *hashes;
    fe_documents subwords; /* the keys of its character n-grams */
    int32_t word_ngrams;
    uint32_t n_buckets;
} fe_word_features;

void fe_hash_words(const uint8_t *spellings, const int64_t *bounds, int64_t n_words,
                   uint32_t *hashes);

/* At most this many features are in the documents. */
int64_t fe_most_features(const fe_word_features *words, fe_documents documents);

/* Writes each document's distinct features, and where they end. An n-gram stands as its key, and a
 * word as its row plus INT32_MIN. */
fe_status fe_list_features(const fe_word_features *words, fe_documents documents, int32_t *features,
                           int64_t *ends);

/* Gives keys[i] the row first_row + i in an empty table. */
void fe_fill_key_table(fe_key_table table, const int32_t *keys, int64_t n_keys, int32_t first_row);

/* Replaces listed features by their rows, and counts them. A new n-gram gets the next row, and its
 * key is noted there. Returns the new number of rows. */
int64_t fe_number_features(fe_key_table table, int32_t *features, int64_t n_features,
                           int64_t n_rows, int32_t *keys, int64_t *counts);

/* Replaces each row by its entry in `new_rows`, and closes the gaps where that is -1. */
void fe_keep_features(int32_t *features, int64_t *ends, int64_t n_documents,
                      const int32_t *new_rows);
