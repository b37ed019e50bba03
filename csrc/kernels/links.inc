/* From a hidden vector to the labels' scores and probabilities. */
#pragma once

#include "bags.inc"
#include "predictor.h"
#include "shortlist.inc"
#include "softmax.inc"

/* Writes whole vectors of scores for each of a few documents. */
static inline void score_labels(const fe_predictor *model, const float *hidden,
                                int64_t hidden_stride, int64_t n_documents, float *scores,
                                int64_t score_stride) {
    const fe_network *network = &model->network;
    const bool has_outputs = network->outputs;
    for (int64_t first = 0; first < network->n_labels; first += LANES) {
        float *rows[LANES];
        for (int r = 0; has_outputs && r < LANES; r++)
            rows[r] = output_of(network, min_i64(first + r, network->n_labels - 1));
        for (int64_t d = 0; d < n_documents; d++) {
            const float *own = hidden + d * hidden_stride;
            float *to = scores + d * score_stride + first;
            if (has_outputs)
                score_rows(rows, LANES, own, hidden_width(network), to);
            const vec raw = vec_load(has_outputs ? to : own + first);
            vec_store(to, raw * model->slope + vec_load(network->biases + first));
        }
    }
}

SPECIALISED vec vec_sigmoid(vec x) {
    return 1 / (1 + vec_exp(vec_min(vec_max(-x, vec_splat(-80)), vec_splat(80))));
}

/* fastText looks it up in a table that has 32 steps to the unit, from -8 to 8. */
SPECIALISED vec stepped_sigmoid(vec x) {
    const vec within = vec_min(vec_max(x, vec_splat(-8)), vec_splat(8));
    const vec step = vec_of_counts(__builtin_convertvector((within + 8) * 32, ivec));
    return vec_select(x > 8, vec_splat(1), vec_where(x >= -8, vec_sigmoid(step / 32 - 8)));
}

static inline void apply_link(fe_link link, float *scores, int64_t n_labels) {
    if (link == FE_SOFTMAX_LINK) {
        const float total = exponentiate(scores, n_labels, highest_of(scores, n_labels));
        scale_row(scores, 1 / total, round_up(n_labels, LANES));
        return;
    }
    for (float *at = scores; at < scores + n_labels; at += LANES)
        vec_store(at, link == FE_SIGMOID_LINK ? vec_sigmoid(vec_load(at))
                                              : stepped_sigmoid(vec_load(at)));
}

static inline float score_node(const fe_network *network, const float *hidden, int64_t node) {
    if (!network->outputs)
        return hidden[node];
    vec dot = vec_zero();
    for (int64_t at = 0; at < hidden_width(network); at += LANES)
        dot = vec_fma(vec_load(output_of(network, node) + at), vec_load(hidden + at), dot);
    return vec_sum(dot);
}

/* Writes the probability of every label; or, without `probabilities`, offers those that could make
 * the shortlist. The stack has room for every label. */
static void walk_tree(const fe_predictor *model, const float *hidden, fe_guess *stack,
                      fe_shortlist best, float *probabilities) {
    const float slack = 1e-5f; /* which fastText adds to every factor */
    const int64_t n_labels = model->network.n_labels;
    int64_t depth = 0;
    stack[depth++] = (fe_guess){1, (int32_t)(2 * n_labels - 2)};
    while (depth) {
        const fe_guess at = stack[--depth];
        if (!probabilities && at.probability <= best.scores[0])
            continue;
        if (at.label >= n_labels) {
            const int64_t node = at.label - n_labels;
            const float right =
                vec_sigmoid(vec_splat(score_node(&model->network, hidden, node)))[0];
            const int32_t *children = model->children + 2 * node;
            const bool turns = right > 0.5f; /* the likelier side is taken first */
            stack[depth + turns] = (fe_guess){at.probability * (right + slack), children[1]};
            stack[depth + !turns] = (fe_guess){at.probability * (1 - right + slack), children[0]};
            depth += 2;
        } else if (probabilities) {
            probabilities[at.label] = at.probability;
        } else {
            offer(best, at.probability, at.label);
        }
    }
}
