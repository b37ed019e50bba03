/* Numbers byte strings in order of first appearance, and counts them. One thread uses a lexicon. */
#pragma once

#include "../common.h"

typedef struct {
    const uint8_t *bytes;
    int64_t length;
} fe_span;

/* Nearly every word fits in its slot, so that a look-up touches one cache line. */
typedef struct {
    uint64_t front;  /* the first eight bytes, padded with zeros */
    uint32_t back;   /* the next three, and the length up to 255 */
    uint32_t number; /* the id plus one; zero marks a free slot */
} fe_lexicon_slot;

/* All zeros is an empty lexicon. */
typedef struct {
    int64_t size;
    uint8_t *spellings; /* word i is spellings[offsets[i] .. offsets[i + 1]) */
    int64_t *offsets;
    int64_t *counts;
    fe_lexicon_slot *slots; /* open addressing, at most half full */
    int64_t n_slots, spellings_capacity;
} fe_lexicon;

/* How many words are looked up together, so that their cache misses overlap. */
enum { FE_LEXICON_BATCH = 64 };

void fe_lexicon_free(fe_lexicon *lexicon);

/* Counts up to FE_LEXICON_BATCH words of one buffer, which stops at `end`, and writes their ids. */
fe_status fe_lexicon_add(fe_lexicon *lexicon, const fe_span *words, int n_words, const uint8_t *end,
                         int32_t *ids);

/* Counts integers, each spelt as its eight bytes. */
fe_status fe_lexicon_add_integers(fe_lexicon *lexicon, const int64_t *values, int64_t n_values,
                                  int32_t *ids);

/* Takes over the words begin..end-1 of `other` with their counts, and writes their ids here. */
fe_status fe_lexicon_merge(fe_lexicon *lexicon, const fe_lexicon *other, int64_t begin, int64_t end,
                           int32_t *ids);
