/* The hashes of a word's character n-grams, as in vectors/ngrams.c, with a lane for each start. */
#pragma once

#include "../corpus/lexicon.h"
#include "../simd/vector.h"
#include "../vectors/ngrams.h"

/* A word between '<' and '>'. Each character has its bytes from the lowest up, and zeros after. */
typedef struct {
    int32_t *characters; /* with room for a vector more */
    int64_t count;
    uint32_t all_bits;
} spelt_word;

static inline spelt_word spell_out(fe_span word, int32_t *characters) {
    uint32_t character = characters[0] = '<', all_bits = 0;
    int64_t last = 0;
    for (int64_t at = 0, shift = 0; at < word.length; at++) {
        /* A mask, since scripts mix lengths so that a branch would often be mispredicted. */
        const uint32_t byte = word.bytes[at], goes_on = -(uint32_t)continues_character(byte);
        shift = (shift + 8) & 24 & goes_on;
        all_bits |= character = (character & goes_on) | byte << shift;
        characters[last += !goes_on] = (int32_t)character;
    }
    characters[last + 1] = '>';
    return (spelt_word){characters, last + 2, all_bits};
}

/* Each lane takes in one more character, from `first` on. */
SPECIALISED uvec hash_characters(uvec hashes, const spelt_word *word, int64_t first) {
    uvec bytes = (uvec)ivec_load(word->characters + first);
    hashes = (hashes ^ (uvec)((ivec)(bytes << 24) >> 24)) * HASH_PRIME;
    for (uint32_t more = word->all_bits >> 8; more; more >>= 8) {
        bytes >>= 8;
        const uvec longer = (hashes ^ (uvec)((ivec)(bytes << 24) >> 24)) * HASH_PRIME;
        hashes = (uvec)vec_select((ivec)(bytes != 0), (vec)longer, (vec)hashes);
    }
    return hashes;
}

/* Writes those of the n-grams that begin at LANES characters from `first` on, and counts them. It
 * may spoil a vector more. */
SPECIALISED int64_t hash_subwords(fe_ngram_rule rule, const spelt_word *word, int64_t first,
                                  int32_t *to) {
    uvec hashes = (uvec){0} + EMPTY_HASH;
    int64_t count = 0;
    for (int64_t length = 1; length <= min_i64(rule.longest, word->count - first); length++) {
        hashes = hash_characters(hashes, word, first + length - 1);
        if (length < rule.shortest)
            continue;
        ivec_store(to + count, (ivec)hashes);
        /* A bracket alone is no n-gram. The opening one's place goes to the last of the others. */
        int64_t n_starts = min_i64(LANES, word->count - first - (length == 1 ? 1 : length - 1));
        if (length == 1 && first == 0)
            to[count] = to[count + --n_starts];
        count += n_starts;
    }
    return count;
}
