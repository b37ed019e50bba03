/* Weighted sums of stored rows, in float32. */
#include "matrix.inc"

/* Rows are fetched this many entries before they are needed. */
enum { AHEAD_ENTRIES = 8 };

SPECIALISED void add_stored(fe_matrix matrix, const char *row, vec factor, float *sum) {
    const int64_t last = matrix.width - LANES;
    if (UNLIKELY(last < 0)) {
        const vec values = load_narrow(matrix, row) * factor;
        for (int64_t column = 0; column < matrix.width; column++)
            sum[column] += values[column];
        return;
    }
    /* Taken first, so that where it overlaps it gives what the whole vectors give. */
    const vec tail = vec_fma(load_stored(matrix.type, row, last), factor, vec_load(sum + last));
    for (int64_t at = 0; at < last; at += LANES)
        vec_store(sum + at, vec_fma(load_stored(matrix.type, row, at), factor, vec_load(sum + at)));
    vec_store(sum + last, tail);
}

SPECIALISED void pool_typed(fe_matrix matrix, fe_sums sums, float *results) {
    const int64_t first = sums.offsets ? sums.offsets[0] : 0;
    const int64_t end = sums.offsets ? sums.offsets[sums.count] : sums.count;
    int64_t entry = first, fetched = first;
    for (int64_t i = 0; i < sums.count; i++) {
        float *sum = memset(results + i * matrix.width, 0, (size_t)matrix.width * sizeof *sum);
        for (const int64_t stop = sums.offsets ? sums.offsets[i + 1] : i + 1; entry < stop;
             entry++) {
            for (; fetched < min_i64(entry + AHEAD_ENTRIES, end); fetched++)
                prefetch_stored(matrix, sums.rows[fetched], 1);
            const int64_t row = sums.rows[entry];
            const float weight = sums.weights ? sums.weights[entry] : 1;
            const float factor = sums.steps ? weight * sums.steps[row] : weight;
            add_stored(matrix, stored_row(matrix, row), vec_splat(factor), sum);
        }
    }
}

static void pool_rows(fe_matrix matrix, fe_sums sums, float *results) {
    FOR_TYPE(pool_typed, matrix, sums, results);
}
