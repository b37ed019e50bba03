/* The order in which the Gibbs sampler keeps tokens. Documents are cut into tiles, whose counts fit
 * the cache, and a tile's tokens are sorted by word. See fastembed/topics/gibbs/layout.py. */
#pragma once

#include "../corpus/documents.h"

typedef struct {
    /* A key's high bits are its word's row, and the low ones its document's place in the tile. */
    uint32_t *keys;
    uint16_t *topics;
    int32_t document_bits;
} fe_tokens;

static inline int32_t word_of(fe_tokens tokens, int64_t i) {
    return (int32_t)(tokens.keys[i] >> tokens.document_bits);
}

static inline int32_t place_in_tile(fe_tokens tokens, int64_t i) {
    return (int32_t)(tokens.keys[i] & ((1u << tokens.document_bits) - 1));
}

/* Tokens of one tile whose words are of one part. The part after the last has the shared words. */
typedef struct {
    int64_t begin, end, first_document, part;
} fe_block;

/* `rows` gives each of the `n_words` its row, and `topics` are in corpus order. */
typedef struct {
    fe_documents documents;
    const int32_t *rows;
    int64_t n_words;
} fe_tile;

fe_status fe_arrange_tile(fe_tile tile, const uint16_t *topics, fe_tokens tokens);
fe_status fe_restore_tile(fe_tile tile, fe_tokens tokens, uint16_t *topics);
