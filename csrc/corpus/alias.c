#include "alias.h"

/* Vose's construction: every short column is topped up from a tall one. */
fe_status fe_alias_build(double *shares, int64_t size, fe_alias_column *columns) {
    /* Short columns stack up from the front, tall ones from the back. */
    int32_t *pending = malloc((size_t)size * sizeof *pending);
    if (!pending)
        return FE_NO_MEMORY;
    int64_t n_short = 0, first_tall = size;
    for (int32_t i = 0; i < size; i++) {
        columns[i] = (fe_alias_column){UINT32_MAX, i};
        pending[shares[i] < 1 ? n_short++ : --first_tall] = i;
    }
    while (n_short > 0 && first_tall < size) {
        const int32_t filled = pending[--n_short], donor = pending[first_tall];
        columns[filled] = (fe_alias_column){(uint32_t)(shares[filled] * 0x1p32), donor};
        shares[donor] = (shares[donor] - 1) + shares[filled];
        if (shares[donor] < 1) {
            first_tall++;
            pending[n_short++] = donor;
        }
    }
    /* What is left is full to within rounding, and keeps all its own draws. */
    free(pending);
    return FE_OK;
}

void fe_alias_sample(fe_alias_table table, uint64_t stream, int64_t *draws, int64_t n_draws) {
    for (int64_t i = 0; i < n_draws; i++)
        draws[i] = alias_draw(table, random_bits(stream, (uint64_t)i));
}
