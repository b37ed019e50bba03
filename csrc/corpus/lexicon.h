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

static inline fe_span spelling_of(const fe_lexicon *lexicon, int64_t id) {
    const int64_t start = lexicon->offsets[id];
    return (fe_span){lexicon->spellings + start, lexicon->offsets[id + 1] - start};
}

/* How many words are looked up together, so that their cache misses overlap. */
enum { FE_LEXICON_BATCH = 64 };

void fe_lexicon_free(fe_lexicon *lexicon);

/* Counts up to FE_LEXICON_BATCH words of one buffer, which stops at `end`, and writes their ids. */
fe_status fe_lexicon_add(fe_lexicon *lexicon, const fe_span *words, int n_words, const uint8_t *end,
                         int32_t *ids);

/* As fe_lexicon_add, but changes nothing, so any number of threads may call it. An unknown word
 * gets -1. */
void fe_lexicon_find(const fe_lexicon *lexicon, const fe_span *words, int n_words,
                     const uint8_t *end, int32_t *ids);

/* Counts words that stand end to end: word i is text[offsets[i] .. offsets[i + 1]). */
fe_status fe_lexicon_add_packed(fe_lexicon *lexicon, const uint8_t *text, const int64_t *offsets,
                                int64_t n_words, int32_t *ids);

/* Counts integers, each spelt as its eight bytes. */
fe_status fe_lexicon_add_integers(fe_lexicon *lexicon, const int64_t *values, int64_t n_values,
                                  int32_t *ids);

/* Writes a byte of the hash of the words from `begin` on. It says nothing about their slots. */
void fe_lexicon_hash(const fe_lexicon *lexicon, int64_t begin, uint8_t *hashes);

/* A part of a list of words. Place `start` holds the word `first_id`, and so on up to `stop`. */
typedef struct {
    const fe_lexicon *lexicon;
    int64_t first_id, start, stop;
} fe_word_run;

/* Takes over the words at rising places of a list, with their counts. Writes the id here of each,
 * and for each id that is new, the place where it was first met. */
fe_status fe_lexicon_merge(fe_lexicon *lexicon, const fe_word_run *runs, const int64_t *places,
                           int64_t n_places, int32_t *ids, int64_t *first_places);

/* Replaces each id by its entry in `new_ids`. */
void fe_renumber(int32_t *ids, int64_t n_ids, const int32_t *new_ids);
