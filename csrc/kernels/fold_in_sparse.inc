/* CVB0 in time that grows with the words' lists of topics, and hardly with the number of topics.
 *
 * Outside its list a word's probability is eta * scales[k], as is any other word's. So its belief
 * there is a multiple of one distribution, the document's background, and on its list it is that
 * multiple plus an excess. The background is renewed once a round, and a belief keeps the old one
 * until its own turn. */
#include "fold_in.h"

#include "../scratch.h"
#include "../simd/vector.h"

/* LANES entries of a word's list. Padding names the topic after the last, and is otherwise zero. */
typedef struct {
    int32_t topics[LANES];
    vec alpha, probability, excess, background;
} belief_block;

typedef struct {
    belief_block *blocks;
    int64_t n_blocks;
    float amount, multiple;
} sparse_belief;

/* The document's expected count of topic k is
 * excess_counts[k] + tokens * background[k] + old_tokens * old_background[k]. */
typedef struct {
    float *excess_counts, *background, *old_background;
    double tokens, old_tokens;
    float background_weight; /* what the background summed to before it was normalised */
    vec *weights;            /* room for the longest list */
} sparse_document;

static inline int64_t list_length(const fe_topics *model, int32_t word) {
    return model->offsets[word + 1] - model->offsets[word];
}

static inline int64_t blocks_of_word(const fe_topics *model, int32_t word) {
    return round_up(list_length(model, word), LANES) / LANES;
}

static sparse_belief empty_belief(const fe_topics *model, int32_t word, float amount,
                                  belief_block *blocks) {
    const int32_t *topics = model->topics + model->offsets[word];
    const float *counts = model->counts + model->offsets[word];
    const int64_t length = list_length(model, word), n_blocks = blocks_of_word(model, word);
    for (uint64_t i = 0; i < (uint64_t)length; i++) {
        belief_block *block = blocks + i / LANES;
        block->topics[i % LANES] = topics[i];
        block->alpha[i % LANES] = model->alpha[topics[i]];
        block->probability[i % LANES] = (counts[i] + model->eta) * model->scales[topics[i]];
    }
    for (int64_t i = length; i < n_blocks * LANES; i++)
        blocks[n_blocks - 1].topics[i % LANES] = model->n_topics;
    return (sparse_belief){blocks, n_blocks, amount, 0};
}

SPECIALISED void add_at_topics(float *counts, const int32_t *topics, vec amounts) {
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        counts[(uint32_t)topics[lane]] += amounts[lane];
}

/* Returns how many tokens of the excess moved, by lane and twice over. A word that is `alone`
 * sees none of the document's others. */
SPECIALISED vec renew_sparse_belief(sparse_document *document, sparse_belief *belief, bool alone) {
    const float amount = belief->amount, own = amount < 1 ? amount : 1;
    const vec tokens = vec_splat((float)document->tokens);
    const vec old_tokens =
        vec_splat((float)(document->old_tokens - (double)own * belief->multiple));
    vec listed_weight = vec_zero(), listed_background = vec_zero(), moved = vec_zero();
    for (int64_t j = 0; j < belief->n_blocks; j++) {
        belief_block *block = belief->blocks + j;
        vec others = vec_gather(document->excess_counts, block->topics) - block->excess * own;
        others = vec_fma(block->background, old_tokens, others);
        block->background = vec_gather(document->background, block->topics);
        others = vec_fma(block->background, tokens, others);
        others = alone ? vec_zero() : vec_max(others, vec_zero());
        document->weights[j] = (others + block->alpha) * block->probability;
        listed_weight += document->weights[j];
        listed_background += block->background;
    }
    const float unlisted = 1 - vec_sum(listed_background);
    const float unlisted_weight = unlisted > 0 ? unlisted * document->background_weight : 0;
    const float scale = 1 / (vec_sum(listed_weight) + unlisted_weight);
    const float multiple = document->background_weight * scale;
    for (int64_t j = 0; j < belief->n_blocks; j++) {
        belief_block *block = belief->blocks + j;
        const vec excess = document->weights[j] * scale - block->background * multiple;
        const vec change = (excess - block->excess) * amount;
        block->excess = excess;
        add_at_topics(document->excess_counts, block->topics, change);
        moved += vec_max(change, -change);
    }
    document->old_tokens -= (double)amount * belief->multiple;
    document->tokens += (double)amount * multiple;
    belief->multiple = multiple;
    return moved;
}

/* A token must not count towards its own belief. One background serves all words, so it leaves out
 * their mean part in it. */
static float own_multiple(const sparse_belief *beliefs, int64_t n_words) {
    double own = 0, tokens = 0;
    for (const sparse_belief *belief = beliefs; belief < beliefs + n_words; belief++) {
        const double part = (double)belief->amount * belief->multiple;
        own += part * belief->multiple * (belief->amount < 1 ? belief->amount : 1);
        tokens += part;
    }
    return tokens > 0 ? (float)(own / tokens) : 0;
}

/* Between rounds, when every belief has the latest background. */
static void renew_background(const fe_topics *model, sparse_document *document, float own) {
    const float *old = document->background;
    float *renewed = document->old_background;
    const vec tokens = vec_splat((float)(document->tokens - own));
    const float eta = model->eta;
    vec total = vec_zero();
    for (int k = 0; k < model->n_topics; k += LANES) {
        const vec others =
            vec_fma(vec_load(old + k), tokens, vec_load(document->excess_counts + k));
        const vec weight = (vec_max(others, vec_zero()) + vec_load(model->alpha + k)) *
                           (vec_load(model->scales + k) * eta);
        vec_store(renewed + k, weight);
        total += weight;
    }
    document->background_weight = vec_sum(total);
    const float scale = 1 / document->background_weight;
    for (int k = 0; k < model->n_topics; k += LANES)
        vec_store(renewed + k, vec_load(renewed + k) * scale);
    document->old_background = document->background;
    document->background = renewed;
    document->old_tokens = document->tokens;
    document->tokens = 0;
}

/* How many tokens of the background a round moved, by lane and twice over. */
static vec background_moved(const sparse_document *document, float old_tokens, int n_topics) {
    const float tokens = (float)document->tokens;
    vec moved = vec_zero();
    for (int k = 0; k < n_topics; k += LANES) {
        const vec change = vec_load(document->background + k) * tokens -
                           vec_load(document->old_background + k) * old_tokens;
        moved += vec_max(change, -change);
    }
    return moved;
}

/* From the beliefs alone, and so without the rounding errors of their many changes. */
static void sparse_expected_counts(const sparse_document *document, const sparse_belief *beliefs,
                                   int64_t n_words, int n_topics, float *counts) {
    for (int k = 0; k < n_topics; k += LANES)
        vec_store(counts + k, vec_load(document->background + k) * (float)document->tokens);
    for (const sparse_belief *belief = beliefs; belief < beliefs + n_words; belief++)
        for (int64_t j = 0; j < belief->n_blocks; j++)
            add_at_topics(counts, belief->blocks[j].topics,
                          belief->blocks[j].excess * belief->amount);
    for (int k = 0; k < n_topics; k += LANES)
        vec_store(counts + k, vec_max(vec_load(counts + k), vec_zero()));
}

/* `counts` needs room for the padding's topic. */
static void fold_in_sparse(const fe_topics *model, fe_bag bag, float tolerance, float *counts,
                           scratch *memory) {
    int64_t n_blocks = 0, longest = 0;
    for (int64_t i = 0; i < bag.size; i++) {
        n_blocks += blocks_of_word(model, bag.words[i]);
        longest = max_i64(longest, blocks_of_word(model, bag.words[i]));
    }
    belief_block *blocks = scratch_zeros(memory, n_blocks, sizeof *blocks);
    sparse_belief *beliefs = scratch_zeros(memory, bag.size, sizeof *beliefs);
    sparse_document document = {
        .excess_counts = counts,
        .background = scratch_zeros(memory, model->n_topics + 1, sizeof(float)),
        .old_background = scratch_zeros(memory, model->n_topics + 1, sizeof(float)),
        .weights = scratch_zeros(memory, longest, sizeof(vec)),
    };
    if (memory->failed)
        return;

    /* Each word starts from its belief in a document of its own, so none is favoured by order. */
    renew_background(model, &document, 0);
    for (int64_t i = 0; i < bag.size; i++) {
        beliefs[i] = empty_belief(model, bag.words[i], bag.amounts[i], blocks);
        blocks += beliefs[i].n_blocks;
        renew_sparse_belief(&document, beliefs + i, true);
    }
    for (int round = 0; round < FOLD_IN_ROUNDS; round++) {
        renew_background(model, &document, own_multiple(beliefs, bag.size));
        const float old_tokens = (float)document.old_tokens;
        vec moved = vec_zero();
        for (int64_t i = 0; i < bag.size; i++)
            moved += renew_sparse_belief(&document, beliefs + i, false);
        /* The background is renewed once a round, so it moves half as far as dense beliefs. */
        moved += 2 * background_moved(&document, old_tokens, model->n_topics);
        if (vec_sum(moved) / 2 <= tolerance)
            break;
    }
    sparse_expected_counts(&document, beliefs, bag.size, model->n_topics, counts);
}
