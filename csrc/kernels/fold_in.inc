#include "fold_in.h"

#include "../scratch.h"
#include "fold_in_dense.inc"
#include "fold_in_sparse.inc"

/* From the model and the document alone, so that every batch and instruction set chooses alike. */
static bool lists_are_cheaper(const fe_topics *model, fe_bag bag) {
    int64_t entries = 0;
    for (int64_t i = 0; i < bag.size; i++)
        entries += list_length(model, bag.words[i]) + LINE_FLOATS;
    return FE_ENTRY_COST * entries < (bag.size - FE_BACKGROUND_COST) * model->n_topics;
}

static double log_probability_of(const fe_topics *model, fe_bag bag, const float *shares) {
    if (!bag.size)
        return 0;
    double unlisted = 0, total = 0;
    for (int k = 0; k < model->n_topics; k++)
        unlisted += (double)shares[k] * model->scales[k] * model->eta;
    for (int64_t i = 0; i < bag.size; i++) {
        const int32_t word = bag.words[i];
        double probability = unlisted;
        for (int64_t j = model->offsets[word]; j < model->offsets[word + 1]; j++) {
            const int32_t k = model->topics[j];
            probability += (double)shares[k] * model->scales[k] * model->counts[j];
        }
        total += bag.amounts[i] * __builtin_log(probability);
    }
    return total;
}

static fe_status fold_in(const fe_topics *model, fe_bag observed, fe_bag scored, float *shares,
                         double *log_probability) {
    scratch memory = {0};
    float *counts = scratch_zeros(&memory, model->n_topics + 1, sizeof(float));
    float length = 0;
    for (int64_t i = 0; i < observed.size; i++)
        length += observed.amounts[i];
    if (lists_are_cheaper(model, observed))
        fold_in_sparse(model, observed, FOLD_IN_TOLERANCE * length, counts, &memory);
    else
        fold_in_dense(model, observed, FOLD_IN_TOLERANCE * length, counts, &memory);
    if (memory.failed)
        return scratch_release(&memory);

    double total = 0;
    for (int k = 0; k < model->n_topics; k++)
        total += counts[k] + model->alpha[k];
    for (int k = 0; k < model->n_topics; k++)
        shares[k] = (float)((counts[k] + model->alpha[k]) / total);
    *log_probability = log_probability_of(model, scored, shares);
    return scratch_release(&memory);
}
