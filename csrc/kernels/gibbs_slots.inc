/* The dense sampler's slots. Each goes through some of a block's words, a token at a time. */
#pragma once

#include "gibbs_floors.inc"

/* A set of slots has a bit for each. */
enum { SLOTS = 16 };

#define FOR_EACH_SLOT(i, set)                                                                      \
    for (int64_t rest_ = (set), i; rest_ && (i = __builtin_ctzll((uint64_t)rest_), true);          \
         rest_ &= rest_ - 1)

/* A table by slot and topic has a row for each LANES topics, with a vector of each slot in it. */
enum { ROW_CELLS = SLOTS * LANES };
#define CELL_OF(slot, topic) (((topic) & -LANES) * SLOTS + (slot) * LANES + ((topic) & (LANES - 1)))

/* How many tokens early a slot's keys and topics are fetched. */
enum { TOKENS_AHEAD = 48 };

typedef struct {
    block_view block;
    int32_t *documents, *words; /* `documents` starts at the tile's first */
    topic_floor *floors;
    float *scales; /* those of `floors` again, for vectors to read */
    float doubt;

    /* By slot and topic. */
    int32_t *counts; /* of the slot's word; or the changes to them, if it is shared */
    float *phi;      /* that word's factor in the weights */

    /* By slot. One that has finished stays at its last token. */
    int32_t token[SLOTS], last[SLOTS], word[SLOTS], document[SLOTS], topic[SLOTS];
    uint32_t active, n_steps;
} slots;

OUT_OF_LINE void open_shared_word(slots *s, int64_t slot) {
    for (int k = 0; k < s->block.n_topics; k += LANES) {
        ivec_store(s->counts + CELL_OF(slot, k), (ivec){0});
        vec_store(s->phi + CELL_OF(slot, k), vec_load(shared_phi(&s->block, s->word[slot]) + k));
    }
}

OUT_OF_LINE void close_shared_word(slots *s, int64_t slot) {
    for (int k = 0; k < s->block.n_topics; k++)
        add_to_shared(&s->block, s->word[slot], k, s->counts[CELL_OF(slot, k)]);
}

SPECIALISED void open_word(slots *s, int64_t slot) {
    s->word[slot] = word_of(s->block.tokens, s->token[slot]);
    if (UNLIKELY(s->block.is_shared)) {
        open_shared_word(s, slot);
        return;
    }
    const int64_t stride = s->block.stride, n_topics = s->block.n_topics;
    const int32_t *row = s->words + s->word[slot] * stride;
    const float *scales = s->scales, eta = s->block.eta;
    int32_t *counts = s->counts + slot * LANES;
    float *phi = s->phi + slot * LANES;
    NOT_UNROLLED
    for (int64_t k = 0; k < n_topics; k += LANES, counts += ROW_CELLS, phi += ROW_CELLS) {
        /* Words come in the order of their rows, though some are not in the tile. */
        __builtin_prefetch(row + 2 * stride + k, FOR_WRITING);
        const ivec in_word = ivec_load(row + k);
        ivec_store(counts, in_word);
        vec_store(phi, (vec_of_counts(in_word) + eta) * vec_load(scales + k));
    }
}

SPECIALISED void close_word(slots *s, int64_t slot) {
    if (UNLIKELY(s->block.is_shared)) {
        close_shared_word(s, slot);
        return;
    }
    int32_t *row = s->words + (int64_t)s->word[slot] * s->block.stride;
    const int32_t *counts = s->counts + slot * LANES;
    NOT_UNROLLED
    for (int64_t k = 0, n_topics = s->block.n_topics; k < n_topics; k += LANES, counts += ROW_CELLS)
        ivec_store(row + k, ivec_load(counts));
}

OUT_OF_LINE void renew_floor(slots *s, int topic) {
    raise_to_total(&s->block, topic, s->floors[topic]);
    s->floors[topic] = lower_to_floor(&s->block, topic, s->doubt);
    const float scale = s->scales[topic] = s->floors[topic].scale;
    for (int i = 0; i < SLOTS; i++)
        s->phi[CELL_OF(i, topic)] = ((float)s->counts[CELL_OF(i, topic)] + s->block.eta) * scale;
}

/* Gives each slot about as many tokens, and a word to only one unless it is shared. */
static void start_slots(slots *s) {
    const block_view *block = &s->block;
    s->doubt = block->is_shared ? 0 : best_doubt(block);
    for (int k = 0; k < block->n_topics && !block->is_shared; k++) {
        s->floors[k] = lower_to_floor(block, k, s->doubt);
        s->scales[k] = s->floors[k].scale;
    }
    for (int32_t i = 0, begin = 0; begin < block->n_tokens; begin = s->last[i++] + 1) {
        const int32_t last = begin + (block->n_tokens - begin - 1) / (SLOTS - i);
        s->token[i] = begin;
        s->last[i] = block->is_shared ? last : end_of_word(block, last) - 1;
        s->active |= 1u << i;
        open_word(s, i);
    }
}

static void finish_slots(slots *s) {
    for (int k = 0; k < s->block.n_topics && !s->block.is_shared; k++)
        raise_to_total(&s->block, k, s->floors[k]);
}

/* Reads each slot's token. Returns the slots that take part in the next step: of those that are at
 * the same document only the first, so that none weighs with counts that another changes. */
SPECIALISED uint32_t read_tokens(slots *s) {
    const fe_tokens tokens = s->block.tokens;
    int32_t keys[SLOTS], documents[2 * SLOTS];
    UNROLLED
    for (int i = 0; i < SLOTS; i++) {
        const int64_t token = s->token[i];
        keys[i] = (int32_t)SCALAR(tokens.keys[token]);
        s->topic[i] = SCALAR((int32_t)tokens.topics[token]);
    }
    const int64_t soon = s->token[s->n_steps++ % SLOTS] + TOKENS_AHEAD;
    __builtin_prefetch(tokens.keys + soon), __builtin_prefetch(tokens.topics + soon, FOR_WRITING);

    uint32_t changed = 0, waiting = 0;
    UNROLLED
    for (int i = 0; i < SLOTS; i += LANES) {
        const uvec key = (uvec)ivec_load(keys + i);
        const ivec document = (ivec)(key & ((1u << tokens.document_bits) - 1));
        changed |= mask_bits((ivec)(key >> tokens.document_bits) != ivec_load(s->word + i)) << i;
        ivec_store(s->document + i, document);
        ivec_store(documents + i, (ivec){0} - 1);
        ivec_store(documents + SLOTS + i, document | ~mask_of_bits(s->active >> i));
    }
    FOR_EACH_SLOT(i, changed & s->active) {
        close_word(s, i);
        open_word(s, i);
    }
    UNROLLED
    for (int i = 0; i < SLOTS; i += LANES) {
        const ivec document = ivec_load(s->document + i);
        uvec least = ~(uvec){0}; /* zero if an earlier slot has the same document */
        UNROLLED
        for (int back = 1; back < i + LANES; back++)
            least = uvec_min(least, (uvec)(document ^ ivec_load(documents + SLOTS + i - back)));
        waiting |= mask_bits(least == 0) << i;
    }
    return s->active & ~waiting;
}

/* Takes the given slots to their next token. */
SPECIALISED void advance(slots *s, uint32_t done) {
    uint32_t finished = 0;
    UNROLLED
    for (int i = 0; i < SLOTS; i += LANES) {
        const ivec token = ivec_load(s->token + i), is_last = token == ivec_load(s->last + i);
        ivec_store(s->token + i, token - (mask_of_bits(done >> i) & ~is_last));
        finished |= mask_bits(is_last) << i;
    }
    FOR_EACH_SLOT(i, done & finished) { close_word(s, i); }
    s->active &= ~(done & finished);
}
