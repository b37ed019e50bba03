#include "../simd/vector.h"
#include "shortlist.inc"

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
