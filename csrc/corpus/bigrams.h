/* A table of the pairs of words that become phrases, and joining them in documents.
 *
 * A word and the connectors after it, such as "bank of", are a prefix, which stands first in a
 * pair as a word would. A prefix is itself a pair, of a word or a shorter prefix and a connector.
 * Their ids count down from FE_FIRST_PREFIX, so they never meet those of words. */
#pragma once

#include "../random.h"
#include "documents.h"

enum { FE_FIRST_PREFIX = INT32_MAX };

/* What a word can be in a phrase. */
typedef enum { FE_NO_PART, FE_END, FE_CONNECTOR } fe_role;

/* A bigram's key has its first word in the high half. No key is negative. */
typedef struct {
    int64_t key;    /* -1 marks a free slot */
    int64_t phrase; /* -1 in a free slot; for a prefix, minus its id */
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

/* The phrase that starts at the first of `count` words, or a negative number. */
static inline int64_t fe_find_phrase(fe_bigrams table, const int32_t *words, int64_t count,
                                     int64_t *length) {
    int64_t found = -1, taken = 1;
    for (int64_t first = words[0]; taken < count; first = -found) {
        found = fe_phrase_of(table, first, words[taken++]);
        if (found >= -1)
            break;
    }
    *length = found < 0 ? 1 : taken;
    return found;
}

/* From the left, so that of two overlapping bigrams the first is joined. */
void fe_join_bigrams(fe_bigrams table, fe_documents documents, int32_t *tokens, int64_t *offsets);

/* Writes the key of each two FE_END words that have only connectors between them, and returns how
 * many. New prefixes go into the table, and their keys after the `n_prefixes` in `prefixes`; both
 * need room for one more for each connector. `roles` has an fe_role for each word. */
int64_t fe_list_bigrams(fe_bigrams table, int64_t *prefixes, int64_t *n_prefixes,
                        fe_documents documents, const uint8_t *roles, int64_t *keys);
