#include "layout.h"

#include "../scratch.h"

/* The counting pass of a counting sort: the place of each row's first token. */
static int64_t *first_places(scratch *memory, fe_tile tile) {
    int64_t *places = scratch_zeros(memory, tile.n_words, sizeof *places);
    if (memory->failed)
        return NULL;
    const fe_documents documents = tile.documents;
    for (int64_t i = documents.offsets[0]; i < documents.offsets[documents.count]; i++)
        places[tile.rows[documents.tokens[i]]]++;
    for (int64_t row = 0, place = documents.offsets[0]; row < tile.n_words; row++) {
        const int64_t count = places[row];
        places[row] = place;
        place += count;
    }
    return places;
}

fe_status fe_arrange_tile(fe_tile tile, const uint16_t *topics, fe_tokens tokens) {
    scratch memory = {0};
    int64_t *places = first_places(&memory, tile);
    const int64_t *offsets = tile.documents.offsets;
    for (int64_t document = 0; places && document < tile.documents.count; document++) {
        for (int64_t i = offsets[document]; i < offsets[document + 1]; i++) {
            const int32_t row = tile.rows[tile.documents.tokens[i]];
            const int64_t place = places[row]++;
            tokens.keys[place] = (uint32_t)row << tokens.document_bits | (uint32_t)document;
            tokens.topics[place] = topics[i];
        }
    }
    return scratch_release(&memory);
}

fe_status fe_restore_tile(fe_tile tile, fe_tokens tokens, uint16_t *topics) {
    scratch memory = {0};
    int64_t *places = first_places(&memory, tile);
    const int64_t *offsets = tile.documents.offsets;
    for (int64_t i = offsets[0]; places && i < offsets[tile.documents.count]; i++)
        topics[i] = tokens.topics[places[tile.rows[tile.documents.tokens[i]]]++];
    return scratch_release(&memory);
}
