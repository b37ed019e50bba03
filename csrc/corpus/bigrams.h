/* A table of the pairs of words that become phrases, and joining them in documents. */
#pragma once

#include "../random.h"
#include "documents.h"

/* A bigram's key has its first word in the high half. No key is negative. */
typedef struct {
    int64_t key; /* -1 marks a free slot */
    int64_t phrase;
} fe_bigram;

typedef struct {
    fe_bigram *slots; /* open addressing, with at least one free */
    int64_t n_slots;  /* a power of two */
} fe_bigrams;

/* The key's slot, or the free slot where it belongs. */
static inline fe_bigram *fe_bigram_slot(fe_bigrams table, int64_t key) {
    for (uint64_t hash = mix_bits((uint64_t)key);; hash++) {
        fe_bigram *slot = &table.slots[hash & (uint64_t)(table.n_slots - 1)];
        if (slot->key == key || slot->key < 0)
            return slot;
    }
}

/* What the two words become, or -1. A negative word is in no phrase. */
static inline int64_t fe_phrase_of(fe_bigrams table, int64_t first, int64_t second) {
    return first < 0 || second < 0 ? -1 : fe_bigram_slot(table, first << 32 | second)->phrase;
}

/* From the left, so that of two overlapping bigrams the first is joined. */
void fe_join_bigrams(fe_bigrams table, fe_documents documents, int32_t *tokens, int64_t *offsets);
