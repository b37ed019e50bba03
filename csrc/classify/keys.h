/* The keys of n-grams, and two hash tables of them. An n-gram's key is its bucket in fastText. */
#pragma once

#include "../corpus/lexicon.h"
#include "../vectors/ngrams.h"

enum { FE_MAX_WORD_NGRAM = 32 };

/* In our own models this stands before and after a text, so that n-grams know its edges. */
#define EDGE_HASH EMPTY_HASH

static inline uint32_t hash_word(fe_span word) {
    uint32_t hash = EMPTY_HASH;
    for (int64_t at = 0; at < word.length; at++)
        hash = hash_byte(hash, word.bytes[at]);
    return hash;
}

/* The hashes of the n-grams that end at the latest word and can still grow, the shortest first. */
typedef struct {
    uint64_t hashes[FE_MAX_WORD_NGRAM];
    int count;
} open_ngrams;

/* Writes the keys of the n-grams of 2 to `longest` words that this word ends, and counts them. */
SPECIALISED int extend_ngrams(open_ngrams *open, uint32_t word_hash, int longest,
                              uint32_t n_buckets, int32_t *keys) {
    const uint64_t word = (uint64_t)(int32_t)word_hash; /* fastText extends the sign */
    const int count = open->count;
    for (int n = count; n > 0; n--) {
        open->hashes[n] = open->hashes[n - 1] * 116049371 + word;
        keys[n - 1] = (int32_t)(open->hashes[n] % n_buckets);
    }
    open->hashes[0] = word;
    open->count = count + (count + 1 < longest);
    return count;
}

/* Both tables have 2^bits slots, are at most half full, and hold a key's complement, so that zero
 * marks a free slot. No key is -1. */
static inline uint32_t first_slot(int32_t key, int bits) {
    return (uint32_t)key * 0x9e3779b1u >> (32 - bits);
}

static inline uint32_t next_slot(uint32_t slot, int bits) {
    return (slot + 1) & (UINT32_MAX >> (32 - bits));
}

/* One test for both, since a branch between the two would be a coin toss. */
static inline bool is_free_or_holds(uint32_t content, int32_t key) {
    const uint32_t difference = content ^ ~(uint32_t)key;
    return (content < difference ? content : difference) == 0;
}

static inline int bits_for(int64_t n_keys) {
    return (int)min_i64(32, 65 - __builtin_clzll((uint64_t)n_keys | 1));
}

/* The keys that a document has had. */
typedef struct {
    uint32_t *slots;
    int bits;
} key_set;

static inline void empty_set(key_set *set, int64_t n_keys) {
    set->bits = bits_for(n_keys);
    memset(set->slots, 0, sizeof *set->slots << set->bits);
}

/* Adds the key, and says whether it is new. */
static inline bool add_to_set(key_set set, int32_t key) {
    uint32_t slot = first_slot(key, set.bits);
    while (UNLIKELY(!is_free_or_holds(set.slots[slot], key)))
        slot = next_slot(slot, set.bits);
    const bool is_new = !set.slots[slot];
    set.slots[slot] = ~(uint32_t)key;
    return is_new;
}

typedef struct {
    uint32_t content;
    int32_t row;
} fe_key_slot;

/* From an n-gram's key to its row. */
typedef struct {
    fe_key_slot *slots;
    int bits;
} fe_key_table;

SPECIALISED void prefetch_key(fe_key_table table, int32_t key) {
    __builtin_prefetch(&table.slots[first_slot(key, table.bits)]);
}

/* The key's slot, or the free slot where it belongs. */
static inline fe_key_slot *slot_for(fe_key_table table, int32_t key) {
    uint32_t slot = first_slot(key, table.bits);
    while (!is_free_or_holds(table.slots[slot].content, key))
        slot = next_slot(slot, table.bits);
    return &table.slots[slot];
}
