/* The keys of n-grams, and two hash tables of them. An n-gram's key is its bucket in fastText. */
#pragma once

#include "../corpus/lexicon.h"
#include "../vectors/ngrams.h"

enum { FE_MAX_WORD_NGRAM = 32, FE_MAX_SUBWORD = 64 };

/* In our own models this stands before and after a text, so that n-grams know its edges. */
#define EDGE_HASH EMPTY_HASH

static inline uint32_t hash_word(fe_span word) {
    uint32_t hash = EMPTY_HASH;
    for (int64_t at = 0; at < word.length; at++)
        hash = hash_byte(hash, word.bytes[at]);
    return hash;
}

/* The number of buckets, ready for remainders without a division. */
typedef struct {
    uint64_t count, inverse;
} bucket_count;

static inline bucket_count buckets_of(uint32_t count) {
    return (bucket_count){count, UINT64_MAX / count};
}

SPECIALISED int32_t bucket_of(uint64_t hash, bucket_count buckets) {
    const uint64_t quotient =
        (uint64_t)((__uint128_t)hash * buckets.inverse >> 64); /* or one less */
    const uint32_t rest = (uint32_t)hash - (uint32_t)quotient * (uint32_t)buckets.count;
    const uint32_t less = rest - (uint32_t)buckets.count; /* which wraps around if it is too low */
    return (int32_t)(less < rest ? less : rest);
}

/* The hashes of a text's latest words: `n_old` whose n-grams are done, and then a batch more. */
typedef struct {
    uint32_t hashes[FE_MAX_WORD_NGRAM + FE_LEXICON_BATCH + 1];
    int n_old, count;
} word_window;

/* The words' hashes are signed, since fastText extends their signs. */
SPECIALISED uint64_t hash_ngram(const int32_t *words, int length) {
    uint64_t hash = (uint64_t)words[0];
    for (int n = 1; n < length; n++)
        hash = hash * 116049371 + (uint64_t)words[n];
    return hash;
}

/* Writes the keys of the n-grams of this many words that end in a new word, and counts them. */
SPECIALISED int ngram_keys(const word_window *window, int length, bucket_count buckets,
                           int32_t *restrict keys) {
    const int first = (int)max_i64(0, window->n_old - length + 1);
    const int count = (int)max_i64(0, window->count - length + 1 - first);
    const int32_t *words = (const int32_t *)window->hashes + first;
    if (length == 2) /* which is the usual one, and gets a loop of its own */
        for (int i = 0; i < count; i++)
            keys[i] = bucket_of(hash_ngram(words + i, 2), buckets);
    else
        for (int i = 0; i < count; i++)
            keys[i] = bucket_of(hash_ngram(words + i, length), buckets);
    return count;
}

/* Keeps the words that later n-grams will need. */
static inline void slide_window(word_window *window, int word_ngrams) {
    const int kept = (int)min_i64(window->count, word_ngrams - 1);
    for (int i = 0; i < kept; i++)
        window->hashes[i] = window->hashes[window->count - kept + i];
    window->n_old = window->count = kept;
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
