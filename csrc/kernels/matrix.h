/* Finished vectors, as they are stored: rows end to end with no padding, in one of three types. */
#pragma once

#include "neighbours.h"

/* The value is the size in bytes. */
typedef enum { FE_INT8 = 1, FE_FLOAT16 = 2, FE_FLOAT32 = 4 } fe_number;

typedef struct {
    const char *values;
    fe_number type;
    int64_t width;
} fe_matrix;

/* Rows first to first + count, or with `chosen` the rows at those places in it. */
typedef struct {
    const int64_t *chosen;
    int64_t first, count;
} fe_selection;

/* Sum i is over the entries from offsets[i] to offsets[i + 1]; without offsets, of entry i alone.
 */
typedef struct {
    const int64_t *rows, *offsets;
    const float *weights; /* of each entry, or NULL */
    const float *steps;   /* of each row of the matrix, or NULL */
    int64_t count;
} fe_sums;

/* One over each row's length, or zero for a row of zeros. With a query, times the row's product
 * with it, which gives cosines in one pass. */
typedef void fe_lengths_kernel(fe_matrix, int64_t first, int64_t count, const float *query,
                               float *results);

/* Offers each row with the score (row . query) * scales[row]. */
typedef void fe_scan_kernel(fe_matrix, fe_selection, const float *scales, const float *query,
                            fe_shortlist best);

typedef void fe_pool_kernel(fe_matrix, fe_sums, float *results);
