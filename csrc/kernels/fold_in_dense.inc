/* CVB0 with each word's belief about every topic written out. */
#include "fold_in.h"

#include "../scratch.h"
#include "../simd/vector.h"

static void word_probabilities(const fe_topics *model, int32_t word, int width, float *row) {
    for (int k = 0; k < width; k += LANES)
        vec_store(row + k, vec_load(model->scales + k) * model->eta);
    for (int64_t i = model->offsets[word]; i < model->offsets[word + 1]; i++)
        row[model->topics[i]] = (model->counts[i] + model->eta) * model->scales[model->topics[i]];
}

/* Returns how many tokens moved, by lane and twice over. */
static inline vec renew_belief(const float *alpha, const float *probabilities, float amount,
                               int width, float *belief, float *counts, float *weights) {
    const float own = amount < 1 ? amount : 1;
    vec total = vec_zero(), moved = vec_zero();
    for (int k = 0; k < width; k += LANES) {
        const vec others = vec_fma(vec_load(belief + k), vec_splat(-own), vec_load(counts + k));
        const vec weight =
            (vec_max(others, vec_zero()) + vec_load(alpha + k)) * vec_load(probabilities + k);
        vec_store(weights + k, weight);
        total += weight;
    }
    const float scale = 1 / vec_sum(total);
    for (int k = 0; k < width; k += LANES) {
        const vec renewed = vec_load(weights + k) * scale;
        const vec change = renewed - vec_load(belief + k);
        vec_store(belief + k, renewed);
        vec_store(counts + k, vec_fma(change, vec_splat(amount), vec_load(counts + k)));
        moved += vec_max(change, -change);
    }
    return moved * amount;
}

/* From the beliefs alone, and so without the rounding errors of their many changes. */
static void expected_counts(fe_bag bag, const float *beliefs, int width, float *counts) {
    memset(counts, 0, (size_t)width * sizeof *counts);
    for (int64_t i = 0; i < bag.size; i++, beliefs += width)
        for (int k = 0; k < width; k += LANES)
            vec_store(counts + k, vec_fma(vec_load(beliefs + k), vec_splat(bag.amounts[i]),
                                          vec_load(counts + k)));
}

static void fold_in_dense(const fe_topics *model, fe_bag bag, float tolerance, float *counts,
                          scratch *memory) {
    const int width = (int)round_up(model->n_topics, LANES);
    float *probabilities = scratch_zeros(memory, bag.size * width, sizeof(float));
    float *beliefs = scratch_zeros(memory, bag.size * width, sizeof(float));
    float *weights = scratch_zeros(memory, width, sizeof(float));
    if (memory->failed)
        return;

    /* Each word starts from its belief in a document of its own, so none is favoured by order. */
    for (int64_t i = 0; i < bag.size; i++) {
        word_probabilities(model, bag.words[i], width, probabilities + i * width);
        renew_belief(model->alpha, probabilities + i * width, 0, width, beliefs + i * width, counts,
                     weights);
    }
    expected_counts(bag, beliefs, width, counts);
    for (int round = 0; round < FOLD_IN_ROUNDS; round++) {
        vec moved = vec_zero();
        for (int64_t i = 0; i < bag.size; i++)
            moved += renew_belief(model->alpha, probabilities + i * width, bag.amounts[i], width,
                                  beliefs + i * width, counts, weights);
        if (vec_sum(moved) / 2 <= tolerance)
            break;
    }
    expected_counts(bag, beliefs, width, counts);
}
