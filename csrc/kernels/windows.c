#include "windows.h"

/* A token's draw decides whether it stays (the high bits) and its radius (the low bits). */
static inline bool survives(fe_word_use use, uint64_t draw) { return (draw >> 33) < use.keep; }

/* Copies the rows of up to `window` kept tokens, walking by `step` from `position` until `stop`. */
static int32_t copy_margin(const fe_window_source *source, uint64_t stream, int64_t position,
                           int64_t stop, int step, int32_t *rows) {
    int32_t count = 0;
    for (; position != stop && count < source->window; position += step) {
        const fe_word_use use = source->uses[source->documents.tokens[position]];
        if (survives(use, random_bits(stream, (uint64_t)position)))
            rows[step * count++] = use.row;
    }
    return count;
}

/* Writes every token and advances past the kept ones, because a branch would be a coin toss. */
static int32_t copy_centres(const fe_window_source *source, uint64_t stream, int64_t begin,
                            int64_t end, int32_t *rows, fe_window *windows) {
    const int32_t *tokens = source->documents.tokens;
    const fe_word_use *uses = source->uses;
    int32_t count = 0;
    for (int64_t position = begin; position < end; position++) {
        const fe_word_use use = uses[tokens[position]];
        const uint64_t draw = random_bits(stream, (uint64_t)position);
        rows[count] = use.row;
        windows[count].position = position;
        windows[count].draw = (uint32_t)draw;
        count += survives(use, draw);
    }
    return count;
}

void fe_make_windows(const fe_window_source *source, uint64_t stream, int64_t begin, int64_t end,
                     fe_window_batch *batch) {
    const int64_t *bounds = source->documents.offsets + document_at(&source->documents, begin);
    int32_t *rows = batch->rows;
    int32_t centre = source->window;
    int32_t first_row =
        centre - copy_margin(source, stream, begin - 1, bounds[0] - 1, -1, rows + centre - 1);
    fe_window *window = batch->windows;
    batch->begin = batch->end = first_row;
    for (; begin < end; begin = *++bounds, first_row = centre) {
        const int64_t stop = min_i64(end, bounds[1]);
        const int32_t end_centre =
            centre + copy_centres(source, stream, begin, stop, rows + centre, window);
        const int32_t end_row =
            end_centre + copy_margin(source, stream, stop, bounds[1], 1, rows + end_centre);
        batch->end = end_row;
        if (end_row - first_row < 2) { /* a lone word has no context */
            centre = end_centre;
            continue;
        }
        for (; centre < end_centre; centre++, window++) {
            const int64_t radius = 1 + random_below(window->draw, source->window);
            window->centre = centre;
            window->begin = (int32_t)max_i64(first_row, centre - radius);
            window->end = (int32_t)min_i64(end_row, centre + radius + 1);
        }
    }
    batch->n_windows = (int32_t)(window - batch->windows);
}
