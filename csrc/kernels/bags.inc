/* Sums of a classifier's rows. With few labels, a row is narrower than a vector. */
#pragma once

#include "bags.h"
#include "rows.inc"

typedef float quad __attribute__((vector_size(16), aligned(4)));

SPECIALISED float *row_of(const fe_network *network, int32_t row) {
    return network->rows + row * network->stride;
}

SPECIALISED int64_t hidden_width(const fe_network *network) {
    return round_up(network->width, LINE_FLOATS);
}

SPECIALISED float *output_of(const fe_network *network, int64_t label) {
    return network->outputs + label * hidden_width(network);
}

static inline float *scratch_hidden(scratch *memory, const fe_network *network) {
    return scratch_zeros(memory, network->stride, sizeof(float));
}

SPECIALISED void gather_strip(int64_t column, int n_vectors, const fe_network *network,
                              const int32_t *rows, int64_t n_rows, float *sum) {
    vec sums[STRIP] = {0};
    for (int64_t r = 0; r < n_rows; r++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++)
            sums[v] += vec_load(row_of(network, rows[r]) + column + v * LANES);
    }
    add_strip(sum + column, sums, n_vectors, 1);
}

static inline void add_sparse_rows(fe_network network, const int32_t *rows, int64_t n_rows,
                                   float *restrict sum) {
    float mass = 0;
    for (int64_t r = 0; r < n_rows; r++) {
        __builtin_prefetch(network.labels + network.offsets[rows[r]]);
        __builtin_prefetch(network.values + network.offsets[rows[r]]);
        mass += network.masses[rows[r]];
    }
    sum[network.width] += mass;
    for (const int32_t *row = rows; row < rows + n_rows; row++)
        for (int64_t at = network.offsets[*row], end = network.offsets[*row + 1]; at < end; at++)
            sum[network.labels[at]] += network.values[at];
}

/* Adds rows and their masses to `sum`, whose padding may get anything. */
OUT_OF_LINE void add_bag(const fe_network *network, const int32_t *rows, int64_t n_rows,
                         float *sum) {
    if (!network->rows) {
        add_sparse_rows(*network, rows, n_rows, sum);
        return;
    }
    if (network->stride > 4) {
        FOR_STRIPS(STRIP, gather_strip, round_up(network->stride, LANES), network, rows, n_rows,
                   sum);
        return;
    }
    const quad *matrix = (const quad *)network->rows;
    quad even = {0}, odd = {0};
    for (int64_t r = 0; r + 1 < n_rows; r += 2)
        even += matrix[rows[r]], odd += matrix[rows[r + 1]];
    *(quad *)sum += n_rows % 2 ? even + odd + matrix[rows[n_rows - 1]] : even + odd;
}

static inline float root_of_mass(const fe_network *network, const float *sum) {
    return __builtin_sqrtf(sum[network->width]);
}

/* Divides the weights, clears what follows them, and returns the factor. */
static inline float normalise(const fe_network *network, float *sum, float divisor) {
    const float factor = divisor > 0 ? 1 / divisor : 0;
    for (int32_t column = 0; column < round_up(network->stride, LINE_FLOATS); column += LANES) {
        const ivec is_weight = lane_numbers() + column < (int32_t)network->width;
        vec_store(sum + column, vec_where(is_weight, vec_load(sum + column) * factor));
    }
    return factor;
}
