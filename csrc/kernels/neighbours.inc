#include "neighbours.h"

#include "../simd/vector.h"

static inline bool ranks_below(fe_shortlist best, int64_t a, int64_t b) {
    return best.scores[a] < best.scores[b] ||
           (best.scores[a] == best.scores[b] && best.candidates[a] > best.candidates[b]);
}

static void offer(fe_shortlist best, float score, int64_t candidate) {
    if (!(score > best.scores[0]))
        return;
    int64_t place = 0;
    for (int64_t child = 1; child < best.size; place = child, child = 2 * child + 1) {
        if (child + 1 < best.size && ranks_below(best, child + 1, child))
            child++;
        if (best.scores[child] >= score)
            break;
        best.scores[place] = best.scores[child];
        best.candidates[place] = best.candidates[child];
    }
    best.scores[place] = score;
    best.candidates[place] = candidate;
}

/* Nearly every score loses to the worst one kept, so whole vectors are dismissed at once. */
static void keep_neighbours(fe_shortlist best, const float *dots, const float *scales,
                            int64_t first, int64_t count) {
    int64_t i = 0;
    for (; i + LANES <= count; i += LANES) {
        const vec scores = vec_load(dots + i) * vec_load(scales + i);
        uint32_t better = mask_bits(scores > best.scores[0]);
        for (; UNLIKELY(better); better &= better - 1) {
            const int64_t j = i + __builtin_ctz(better);
            offer(best, dots[j] * scales[j], first + j);
        }
    }
    for (; i < count; i++)
        offer(best, dots[i] * scales[i], first + i);
}
