/* The topics' totals, for a sampler that weighs many tokens at once.
 *
 * Every move changes two totals, and with them the weights of every token. So weights are made from
 * a floor a little below each total, which seldom changes. That overstates them by a known factor,
 * and rejecting a few proposals takes the factor out again. */
#pragma once

#include "gibbs.inc"

typedef struct {
    uint32_t excess, room; /* the total is floor + excess, where excess <= room */
    float scale;           /* m_k / (floor + V eta) */
    float own_scale;       /* m_k / (floor - 1 + V eta), for a token that has this topic */
} topic_floor;

/* The doubt is a bound on the chance that a proposal is rejected, and sets each topic's room.
 *
 * Less doubt means fewer rejections, but a smaller room, whose floor must be renewed sooner. A
 * total wanders at random, so it stays within for about room^2 moves. The cube root balances the
 * two. */
static inline float best_doubt(const block_view *block) {
    float n_tokens = 1, renewals = 0;
    for (int k = 0; k < block->n_topics; k++) {
        const float total = (float)block->totals[k], size = total + block->eta_sum;
        n_tokens += total;
        renewals += total / (size * size);
    }
    return __builtin_fminf(0.25f, 2 * __builtin_cbrtf(renewals / n_tokens));
}

/* Overwrites the topic's total with its floor, until `raise_to_total`. */
static inline topic_floor lower_to_floor(const block_view *block, int topic, float doubt) {
    const float most = doubt * ((float)(block->totals[topic] - 1) + block->eta_sum);
    const uint32_t room = most < 1 ? 0 : most < 0x1p30f ? (uint32_t)most : 1u << 30;
    const int64_t floor = block->totals[topic] -= room / 2;
    const float mass = block->masses[topic];
    return (topic_floor){room / 2, room, mass / ((float)floor + block->eta_sum),
                         mass / ((float)(floor - 1) + block->eta_sum)};
}

static inline void raise_to_total(const block_view *block, int topic, topic_floor floor) {
    block->totals[topic] += (int32_t)floor.excess;
}

/* `chance` is uniform, and `is_own` says that the token has the proposed topic already. */
static inline bool is_rejected(const block_view *block, int64_t topic, topic_floor floor,
                               bool is_own, float chance) {
    const int64_t others = block->totals[topic] + floor.excess - is_own;
    return chance * ((float)others + block->eta_sum) < (float)floor.excess;
}
