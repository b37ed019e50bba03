/* A context as the sum of its words, each multiplied, element by element, by a learned vector for
 * its place in the window (Mikolov et al. 2018).
 *
 * Over a batch that is a convolution, and so is its gradient. A row is then read and written a few
 * times, however many windows it stands in.
 *
 * Every dimension has a weight. Weighing only a third of them or fewer costs analogy accuracy. */
#pragma once

#include "inputs.inc"

/* Every window uses every place. So places learn slowly, and from one window in several. */
#define PLACE_RATE 0.2f
enum { PLACE_SAMPLE = 16, PLACE_PERIOD = 16 };

/* Larger weights with smaller inputs would give the same sums, but ever larger steps. So a window
 * draws its weights this far towards a mean square of 1, in each dimension. */
#define PLACE_PULL 0.0002f

/* Taps are the weights, laid out for the convolution. Those of two offsets lie this far apart. */
enum { TAP_STRIDE = PRODUCT_STRIP * LANES };

typedef struct {
    thread_rows shared;
    float **rows; /* by offset from the centre, whose own row is zeros */
    float *taps;  /* the same when the batch began, strip by strip; zeros at the centre and ends */
    int radius;
    int64_t n_taps, width;
} place_weights;

/* Windows whose centres follow one another in a document, and the rows that they reach. */
typedef struct {
    int first_window, end_window;
    int first_row, first_centre, end_centre, end_row;
} passage;

static inline place_weights place_weights_new(scratch *memory, const fe_word2vec *model) {
    const int radius = model->source.window, reach = radius + PRODUCT_ROWS;
    place_weights p = {.radius = radius, .n_taps = 2 * reach + 1};
    p.shared = thread_rows_new(memory, model->places, PLACE_PERIOD, 2 * radius);
    p.width = round_up(model->vector_size, LANES);
    float **rows = scratch_zeros(memory, 2 * radius + 1, sizeof *rows);
    float *taps = scratch_zeros(memory, p.n_taps * round_up(p.width, TAP_STRIDE), sizeof *taps);
    float *zeros = scratch_zeros(memory, p.width, sizeof *zeros);
    if (!memory->failed) {
        p.rows = rows + radius;
        p.rows[0] = zeros;
        p.taps = taps + reach * TAP_STRIDE;
    }
    return p;
}

SPECIALISED float *tap_at(const place_weights *p, int offset, int64_t column) {
    const int64_t within = (int64_t)((uint64_t)column % TAP_STRIDE);
    return p->taps + (column - within) * p->n_taps + offset * TAP_STRIDE + within;
}

static void find_places(place_weights *p, int n_windows) {
    for (int at = -p->radius; at <= p->radius; at++)
        if (at)
            p->rows[at] = use_row(&p->shared, p->radius + at - (at > 0), 1 + n_windows / ORDER_RUN);
    p->shared = fetch_due_rows(p->shared);
    for (int at = -p->radius; at <= p->radius; at++)
        for (int64_t column = 0; at && column < p->width; column += LANES)
            vec_store(tap_at(p, at, column), vec_load(p->rows[at] + column));
}

static inline passage passage_from(const fe_window_batch *batch, int first) {
    const fe_window *windows = batch->windows;
    int last = first;
    while (last + 1 < batch->n_windows && windows[last + 1].centre < windows[last].end)
        last++;
    return (passage){first,
                     last + 1,
                     windows[first].begin,
                     windows[first].centre,
                     windows[last].centre + 1,
                     windows[last].end};
}

/* Result r is the sum over j of source j times the tap between the two. */
typedef struct {
    float *const *sources;
    int n_sources;
    int lead; /* how far the first source lies to the right of the first result */
    sinks results;
    int n_results;
    float *const *upcoming; /* PRODUCT_ROWS rows to fetch meanwhile */
} convolution;

/* Forwards the results are windows, and are written. Backwards they are words, and are added to. */
SPECIALISED void convolve_strip(int64_t column, int n_vectors, const place_weights *p,
                                convolution c, bool backwards) {
    const int sign = backwards ? -1 : 1;
    vec sums[PRODUCT_ROWS][PRODUCT_STRIP] = {0};
    UNROLLED
    for (int r = 0; r < PRODUCT_ROWS; r++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v += LINE_FLOATS / LANES)
            __builtin_prefetch(c.upcoming[r] + column + v * LANES, FOR_WRITING);
    }
    const float *taps = tap_at(p, sign * c.lead, column);
    NOT_UNROLLED
    for (int j = 0; j < c.n_sources; j++, taps += sign * TAP_STRIDE) {
        const float *sources = c.sources[j] + column;
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            const vec source = vec_load(sources + v * LANES);
            UNROLLED
            for (int r = 0; r < PRODUCT_ROWS; r++)
                sums[r][v] =
                    vec_fma(source, vec_load(taps - r * sign * TAP_STRIDE + v * LANES), sums[r][v]);
        }
    }
    put_product(sums, c.n_results, column, n_vectors, c.results, backwards);
}

/* The rows to fetch for later, which may belong to the next passage. */
static inline float *const *rows_ahead(const input_rows *in, int row, int n_rows) {
    return in->rows + max_i64(0, min_i64(row + 3 * PRODUCT_ROWS, n_rows - PRODUCT_ROWS));
}

/* Writes the passage's contexts to `hidden`, which is by window. */
OUT_OF_LINE void weigh_contexts(const place_weights *p, const input_rows *in, int n_rows,
                                passage text, sinks hidden) {
    for (int at = text.first_centre; at < text.end_centre; at += PRODUCT_ROWS) {
        const int begin = (int)max_i64(text.first_row, at - p->radius);
        const convolution c = {
            .sources = in->rows + begin,
            .n_sources = (int)min_i64(text.end_row, at + p->radius + PRODUCT_ROWS) - begin,
            .lead = begin - at,
            .results = sinks_from(hidden, text.first_window + at - text.first_centre),
            .n_results = text.end_centre - at,
            .upcoming = rows_ahead(in, at + p->radius, n_rows),
        };
        FOR_STRIPS(PRODUCT_STRIP, convolve_strip, p->width, p, c, false);
    }
}

/* Adds to each of the passage's rows its share of the `gradients`, which are by window. */
OUT_OF_LINE void spread_gradients(const place_weights *p, const input_rows *in, int n_rows,
                                  passage text, float *const *gradients) {
    for (int at = text.first_row; at < text.end_row; at += PRODUCT_ROWS) {
        const int begin = (int)max_i64(text.first_centre, at - p->radius);
        const convolution c = {
            .sources = gradients + text.first_window + begin - text.first_centre,
            .n_sources = (int)min_i64(text.end_centre, at + p->radius + PRODUCT_ROWS) - begin,
            .lead = begin - at,
            .results = input_sinks(in, at),
            .n_results = text.end_row - at,
            .upcoming = rows_ahead(in, at, n_rows),
        };
        FOR_STRIPS(PRODUCT_STRIP, convolve_strip, p->width, p, c, true);
    }
}

SPECIALISED void train_place_strip(int64_t column, int n_vectors, const place_weights *p,
                                   float *const *rows, fe_window window, const float *gradient) {
    vec steps[STRIP], scales[STRIP] = {0};
    for (int i = window.begin; i < window.end; i++) {
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            const vec weights = vec_load(p->rows[i - window.centre] + column + v * LANES);
            scales[v] = vec_fma(weights, weights, scales[v]);
        }
    }
    const float pull = PLACE_PULL / (float)context_size(window);
    UNROLLED
    for (int v = 0; v < n_vectors; v++) {
        steps[v] = vec_load(gradient + column + v * LANES) * (PLACE_RATE * PLACE_SAMPLE);
        scales[v] = 1 / (1 - PLACE_PULL + scales[v] * pull);
    }
    for (int i = window.begin; i < window.end; i++) {
        if (i == window.centre)
            continue;
        float *place = p->rows[i - window.centre] + column;
        const float *word = rows[i] + column;
        UNROLLED
        for (int v = 0; v < n_vectors; v++) {
            const vec weights = vec_load(place + v * LANES) * scales[v];
            vec_store(place + v * LANES, vec_fma(steps[v], vec_load(word + v * LANES), weights));
        }
    }
}

OUT_OF_LINE void train_places(const place_weights *p, const input_rows *in,
                              const fe_window *windows, passage text, float *const *gradients) {
    for (int w = text.first_window; w < text.end_window; w++)
        if (windows[w].draw % PLACE_SAMPLE == 0)
            FOR_STRIPS(STRIP, train_place_strip, p->width, p, in->rows, windows[w], gradients[w]);
}
