/* One pass over stored rows, for their lengths or their products with a query. */
#include "matrix.inc"
#include "shortlist.inc"

/* Memory answers in about the time that this many bytes take to work through. */
enum { AHEAD_BYTES = 4096 };

/* Lane i is the product of rows[i] with the query, or with itself if there is none. */
SPECIALISED vec products(fe_matrix matrix, const char *const rows[LANES], const float *query) {
    const int64_t last = matrix.width - LANES;
    vec sums[LANES] = {0};
    if (UNLIKELY(last < 0)) {
        const fe_matrix floats = {.type = FE_FLOAT32, .width = matrix.width};
        const vec factors = query ? load_narrow(floats, (const char *)query) : vec_zero();
        UNROLLED
        for (int r = 0; r < LANES; r++) {
            const vec values = load_narrow(matrix, rows[r]);
            sums[r] = values * (query ? factors : values);
        }
        return vec_sum_each(sums);
    }
    for (int64_t column = 0; column <= last; column += LANES) {
        UNROLLED
        for (int r = 0; r < LANES; r++) {
            const vec values = load_stored(matrix.type, rows[r], column);
            sums[r] = vec_fma(values, query ? vec_load(query + column) : values, sums[r]);
        }
    }
    if (matrix.width % LANES) {
        UNROLLED
        for (int r = 0; r < LANES; r++) {
            const vec values = load_stored(matrix.type, rows[r], last);
            const vec factors = query ? vec_load(query + last) : values;
            sums[r] = vec_fma(values, vec_where(tail_lanes(matrix.width), factors), sums[r]);
        }
    }
    return vec_sum_each(sums);
}

SPECIALISED int64_t selected(fe_selection selection, int64_t i) {
    const int64_t place = selection.first + min_i64(i, selection.count - 1);
    return selection.chosen ? selection.chosen[place] : place;
}

/* Finds the LANES rows from the i-th on, and asks for later ones. The last row fills any gap. */
SPECIALISED void take_rows(fe_matrix matrix, fe_selection selection, int64_t i, int64_t ahead,
                           const char *rows[LANES]) {
    if (!selection.chosen && LIKELY(i + ahead + LANES <= selection.count)) {
        UNROLLED
        for (int r = 0; r < LANES; r++)
            rows[r] = stored_row(matrix, selection.first + i + r);
        prefetch_stored(matrix, selection.first + i + ahead, LANES);
        return;
    }
    for (int r = 0; r < LANES; r++) {
        rows[r] = stored_row(matrix, selected(selection, i + r));
        prefetch_stored(matrix, selected(selection, i + ahead + r), 1);
    }
}

SPECIALISED int64_t prefetch_distance(fe_matrix matrix) {
    return max_i64(LANES, AHEAD_BYTES / (matrix.width * matrix.type));
}

SPECIALISED void scan_typed(fe_matrix matrix, fe_selection selection, const float *scales,
                            const float *query, fe_shortlist best) {
    const int64_t ahead = prefetch_distance(matrix);
    for (int64_t i = 0; i < selection.count; i += LANES) {
        const char *rows[LANES];
        take_rows(matrix, selection, i, ahead, rows);
        vec factors = vec_zero();
        if (!selection.chosen && i + LANES <= selection.count)
            factors = vec_load(scales + selection.first + i);
        else
            for (int r = 0; r < LANES; r++)
                factors[r] = scales[selected(selection, i + r)];
        const vec scores = products(matrix, rows, query) * factors;
        uint32_t better = mask_bits(scores > best.scores[0]);
        for (; UNLIKELY(better); better &= better - 1) {
            const int r = __builtin_ctz(better);
            if (i + r < selection.count)
                offer(best, scores[r], selected(selection, i + r));
        }
    }
}

__attribute__((nonnull)) static void scan_rows(fe_matrix matrix, fe_selection selection,
                                               const float *scales, const float *query,
                                               fe_shortlist best) {
    FOR_TYPE(scan_typed, matrix, selection, scales, query, best);
}

/* For float32 rows whose squares leave its range. */
static float exact_inverse_length(const float *row, int64_t width) {
    double squares = 0;
    for (int64_t column = 0; column < width; column++)
        squares += (double)row[column] * row[column];
    return squares > 1e-76 ? (float)(1 / __builtin_sqrt(squares)) : 0;
}

/* Both kinds of `products` in one reading. It goes row by row, and asks for later memory line by
 * line, so that the arithmetic never stops the stream. */
SPECIALISED void products_and_squares(fe_matrix matrix, const char *const rows[LANES],
                                      const float *query, vec *dots, vec *squares) {
    const int64_t last = matrix.width - LANES;
    const ivec tail = tail_lanes(matrix.width);
    vec dot_sums[LANES], square_sums[LANES];
    for (int r = 0; r < LANES; r++) {
        const uintptr_t later = (uintptr_t)rows[r] + AHEAD_BYTES;
        const vec end = vec_where(tail, load_stored(matrix.type, rows[r], last));
        vec dot = end * vec_load(query + last), square = end * end;
        for (int64_t column = 0; column <= last; column += LANES) {
            __builtin_prefetch((const void *)(later + (uintptr_t)(column * matrix.type)));
            const vec values = load_stored(matrix.type, rows[r], column);
            dot = vec_fma(values, vec_load(query + column), dot);
            square = vec_fma(values, values, square);
        }
        dot_sums[r] = dot;
        square_sums[r] = square;
    }
    *dots = vec_sum_each(dot_sums);
    *squares = vec_sum_each(square_sums);
}

SPECIALISED void measure_typed(fe_matrix matrix, fe_selection selection, const float *query,
                               float *results) {
    const int64_t ahead = prefetch_distance(matrix);
    for (int64_t i = 0; i < selection.count; i += LANES) {
        const char *rows[LANES];
        vec dots = vec_splat(1), squares, scaled;
        if (query && matrix.width >= LANES) {
            for (int r = 0; r < LANES; r++)
                rows[r] = stored_row(matrix, selected(selection, i + r));
            products_and_squares(matrix, rows, query, &dots, &squares);
        } else {
            take_rows(matrix, selection, i, ahead, rows);
            squares = products(matrix, rows, NULL);
            dots = query ? products(matrix, rows, query) : dots;
        }
        for (int r = 0; r < LANES; r++)
            scaled[r] = dots[r] / __builtin_sqrtf(squares[r]);
        uint32_t extreme = mask_bits(~((squares > 1e-30f) & (squares < 1e30f)));
        for (; UNLIKELY(extreme); extreme &= extreme - 1) {
            const int r = __builtin_ctz(extreme);
            const bool is_float32 = matrix.type == FE_FLOAT32; /* any other is a row of zeros */
            scaled[r] = is_float32
                            ? dots[r] * exact_inverse_length((const float *)rows[r], matrix.width)
                            : 0;
        }
        if (LIKELY(i + LANES <= selection.count))
            vec_store(results + i, scaled);
        else
            memcpy(results + i, &scaled, (size_t)(selection.count - i) * sizeof *results);
    }
}

static void measure_rows(fe_matrix matrix, int64_t first, int64_t count, const float *query,
                         float *results) {
    FOR_TYPE(measure_typed, matrix, (fe_selection){NULL, first, count}, query, results);
}
