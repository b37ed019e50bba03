#include "windows.h"

/* A token's draw decides whether it stays (the high bits) and its radius (the low bits). */
static inline bool survives(fe_word_use use, uint64_t draw) { return (draw >> 33) < use.keep; }

/* One document, whose token at `position` is tokens[position + shift]. */
typedef struct {
    const int32_t *tokens;
    int64_t shift, document;
    const fe_word_use *uses;
    uint64_t stream;
} reader;

static inline reader reader_of(const fe_window_source *source, uint64_t stream, int64_t visit) {
    const int64_t document = source->order ? source->order[visit] : visit;
    const int64_t shift = source->starts[document] - source->documents.offsets[visit];
    return (reader){source->documents.tokens, shift, document, source->uses, stream};
}

/* Copies the rows of up to `limit` kept tokens, walking by `step` from `position` until `stop`. */
static int32_t copy_margin(reader text, int64_t position, int64_t stop, int step, int32_t limit,
                           int32_t *rows) {
    int32_t count = 0;
    for (; position != stop && count < limit; position += step) {
        const fe_word_use use = text.uses[text.tokens[position + text.shift]];
        if (survives(use, random_bits(text.stream, (uint64_t)position)))
            rows[step * count++] = use.row;
    }
    return count;
}

/* Writes every token and advances past the kept ones, because a branch would be a coin toss. */
static int32_t copy_centres(reader text, int64_t begin, int64_t end, int32_t *rows,
                            fe_window *windows) {
    int32_t count = 0;
    for (int64_t position = begin; position < end; position++) {
        const fe_word_use use = text.uses[text.tokens[position + text.shift]];
        const uint64_t draw = random_bits(text.stream, (uint64_t)position);
        rows[count] = use.row;
        windows[count].position = position;
        windows[count].draw = (uint32_t)draw;
        count += survives(use, draw);
    }
    return count;
}

/* Puts the kept tokens before `position` in front of the `n_centres` rows. Returns their number. */
static int32_t insert_margin(reader text, int64_t position, int64_t start, int32_t reach,
                             int32_t *rows, int32_t n_centres) {
    if (position == start)
        return 0;
    memmove(rows + reach, rows, (size_t)n_centres * sizeof *rows);
    const int32_t count = copy_margin(text, position - 1, start - 1, -1, reach, rows + reach - 1);
    if (count < reach)
        memmove(rows, rows + reach - count, (size_t)(count + n_centres) * sizeof *rows);
    return count;
}

void fe_add_windows(const fe_window_source *source, uint64_t stream, int64_t begin, int64_t end,
                    fe_window_batch *batch) {
    const int64_t *offsets = source->documents.offsets;
    const int32_t reach = source->window;
    int32_t *rows = batch->rows;
    fe_window *window = batch->windows + batch->n_windows;
    for (int64_t visit = document_at(&source->documents, begin); begin < end;
         begin = offsets[++visit]) {
        const reader text = reader_of(source, stream, visit);
        const int64_t stop = min_i64(end, offsets[visit + 1]);
        const int32_t first_row = batch->n_rows;
        const int32_t n_centres = copy_centres(text, begin, stop, rows + first_row, window);
        if (!n_centres) /* then margins could be sought through a whole long document */
            continue;
        /* Only the first document can reach back, and only the last one forward. */
        int32_t centre = first_row + insert_margin(text, begin, offsets[visit], reach,
                                                   rows + first_row, n_centres);
        const int32_t end_centre = centre + n_centres;
        const int32_t end_row =
            end_centre + copy_margin(text, stop, offsets[visit + 1], 1, reach, rows + end_centre);
        if (end_row - first_row < 2 && !source->keep_lone)
            continue;
        batch->n_rows = end_row;
        for (; centre < end_centre; centre++, window++) {
            const int64_t radius =
                source->fixed ? reach : 1 + (int32_t)random_below(window->draw, (uint32_t)reach);
            window->document = text.document;
            window->centre = centre;
            window->begin = (int32_t)max_i64(first_row, centre - radius);
            window->end = (int32_t)min_i64(end_row, centre + radius + 1);
        }
    }
    batch->n_windows = (int32_t)(window - batch->windows);
}
