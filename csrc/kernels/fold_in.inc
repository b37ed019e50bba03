#include "fold_in.h"

#include "../scratch.h"
#include "../simd/vector.h"

/* It ends when a round moves less than this share of the document's tokens. */
#define FOLD_IN_TOLERANCE 1e-3f
enum { FOLD_IN_ROUNDS = 100 };

static void word_probabilities(const fe_topics *model, int32_t word, int width, float *row) {
    for (int k = 0; k < width; k += LANES)
        vec_store(row + k, vec_load(model->scales + k) * model->eta);
    for (int64_t i = model->offsets[word]; i < model->offsets[word + 1]; i++)
        row[model->topics[i]] = (model->counts[i] + model->eta) * model->scales[model->topics[i]];
}

/* Renews one word's belief about its topic. Returns how many tokens moved, by lane and twice over.
 */
static inline vec renew_belief(const float *alpha, const float *probabilities, float amount,
                               int width, float *belief, float *counts, float *weights) {
    const float own = amount < 1 ? amount : 1;
    vec total = vec_zero(), moved = vec_zero();
    for (int k = 0; k < width; k += LANES) {
        const vec others = vec_max(vec_load(counts + k) - vec_load(belief + k) * own, vec_zero());
        const vec weight = (others + vec_load(alpha + k)) * vec_load(probabilities + k);
        vec_store(weights + k, weight);
        total += weight;
    }
    const float scale = 1 / vec_sum(total);
    for (int k = 0; k < width; k += LANES) {
        const vec renewed = vec_load(weights + k) * scale;
        const vec change = (renewed - vec_load(belief + k)) * amount;
        vec_store(belief + k, renewed);
        vec_store(counts + k, vec_load(counts + k) + change);
        moved += vec_max(change, -change);
    }
    return moved;
}

/* From the beliefs alone, and so without the rounding errors of their many changes. */
static void expected_counts(fe_bag bag, const float *beliefs, int width, float *counts) {
    memset(counts, 0, (size_t)width * sizeof *counts);
    for (int64_t i = 0; i < bag.size; i++, beliefs += width)
        for (int k = 0; k < width; k += LANES)
            vec_store(counts + k, vec_fma(vec_load(beliefs + k), vec_splat(bag.amounts[i]),
                                          vec_load(counts + k)));
}

static fe_status fold_in(const fe_topics *model, fe_bag observed, fe_bag scored, float *shares,
                         double *log_probability) {
    const int width = (int)round_up(model->n_topics, LANES);
    scratch memory = {0};
    float *probabilities = scratch_zeros(&memory, observed.size * width, sizeof(float));
    float *beliefs = scratch_zeros(&memory, observed.size * width, sizeof(float));
    float *counts = scratch_zeros(&memory, width, sizeof(float));
    float *row = scratch_zeros(&memory, width, sizeof(float));
    if (memory.failed)
        return scratch_release(&memory);

    /* Each word starts from its belief in a document of its own, so none is favoured by order. */
    float length = 0;
    for (int64_t i = 0; i < observed.size; i++) {
        word_probabilities(model, observed.words[i], width, probabilities + i * width);
        renew_belief(model->alpha, probabilities + i * width, 0, width, beliefs + i * width, counts,
                     row);
        length += observed.amounts[i];
    }
    expected_counts(observed, beliefs, width, counts);
    for (int round = 0; round < FOLD_IN_ROUNDS; round++) {
        vec moved = vec_zero();
        for (int64_t i = 0; i < observed.size; i++)
            moved += renew_belief(model->alpha, probabilities + i * width, observed.amounts[i],
                                  width, beliefs + i * width, counts, row);
        if (vec_sum(moved) / 2 <= FOLD_IN_TOLERANCE * length)
            break;
    }
    expected_counts(observed, beliefs, width, counts);

    double total = 0;
    for (int k = 0; k < model->n_topics; k++)
        total += counts[k] + model->alpha[k];
    for (int k = 0; k < model->n_topics; k++)
        shares[k] = counts[k] = (float)((counts[k] + model->alpha[k]) / total);

    *log_probability = 0;
    for (int64_t i = 0; i < scored.size; i++) {
        word_probabilities(model, scored.words[i], width, row);
        vec probability = vec_zero();
        for (int k = 0; k < width; k += LANES)
            probability = vec_fma(vec_load(counts + k), vec_load(row + k), probability);
        *log_probability += scored.amounts[i] * __builtin_log(vec_sum(probability));
    }
    return scratch_release(&memory);
}
