/* See classifier.h. */
#include "bags.inc"
#include "classifier.h"

/* A bias is a feature that every document has, with this squared value. */
#define BIAS_MASS 0.05f

/* With sparse rows the biases stay as they are. A true label's sum should reach the first of these,
 * and no other's pass the second, since a row has no weights to hold most labels down with. */
#define SPARSE_GOAL 2.0f
#define SPARSE_LIMIT 0.5f

typedef struct {
    const int32_t *ids;
    int64_t count;
} id_list;

SPECIALISED id_list ids_of(const fe_documents *documents, int64_t document) {
    const int64_t *bounds = documents->offsets + document;
    return (id_list){documents->tokens + bounds[0], bounds[1] - bounds[0]};
}

SPECIALISED void move_row(float *row, const float *gradient, float factor, int64_t stride) {
    int64_t column = 0;
    for (; column + LANES <= stride; column += LANES)
        add_row(row + column, gradient + column, factor, LANES);
    for (; column < stride; column += 4)
        *(quad *)(row + column) += *(const quad *)(gradient + column) * factor;
}

SPECIALISED void move_rows(fe_network network, int64_t stride, id_list rows,
                           const float *restrict gradient, float step) {
    for (int64_t r = 0; r < rows.count; r++) {
        float *row = network.rows + rows.ids[r] * stride;
        move_row(row, gradient, step * row[network.width], stride);
    }
}

/* Turns scores into the errors of a squared hinge loss, and returns that loss. */
static inline float hinge_errors(const fe_network *network, id_list labels, const float *scores,
                                 float *errors) {
    const int64_t padded = hidden_width(network);
    for (int32_t k = 0; k < padded; k += LANES) {
        const vec excess = vec_load(scores + k) + vec_load(network->biases + k) + 1;
        const ivec is_label = lane_numbers() + k < (int32_t)network->n_labels;
        vec_store(errors + k, vec_where(is_label & (excess > 0), -excess));
    }
    for (const int32_t *label = labels.ids; label < labels.ids + labels.count; label++) {
        const float shortfall = 1 - scores[*label] - network->biases[*label];
        errors[*label] = shortfall < 0 ? 0 : shortfall;
    }
    vec squares = vec_zero();
    for (int64_t k = 0; k < padded; k += LANES)
        squares = vec_fma(vec_load(errors + k), vec_load(errors + k), squares);
    return vec_sum(squares);
}

/* An implicit step, which cannot overshoot. */
SPECIALISED float step_for(float rate, float squared_length) {
    return rate / (1 + rate * squared_length);
}

SPECIALISED float *dense_row(const fe_classifier *model, int64_t column) {
    return row_of(&model->network, (int32_t)(model->first_dense_row + column));
}

/* Leaves out the biases, and returns what the sum of the rows was multiplied by. */
static inline float score_document(const fe_classifier *model, int64_t document, float *scores) {
    const fe_network *network = &model->network;
    const id_list features = ids_of(&model->features, document);
    memset(scores, 0, (size_t)round_up(network->stride, LINE_FLOATS) * sizeof *scores);
    add_bag(network, features.ids, features.count, scores);
    const float value = normalise(network, scores, root_of_mass(network, scores));
    for (int64_t j = 0; j < model->n_dense; j++)
        move_row(scores, dense_row(model, j), model->dense[document * model->n_dense + j],
                 network->stride);
    return value;
}

/* Returns the loss. */
static inline float train_dense(const fe_classifier *model, int64_t document, float rate,
                                float *scores, float *errors) {
    const fe_network *network = &model->network;
    const float value = score_document(model, document, scores);
    const float loss = hinge_errors(network, ids_of(&model->labels, document), scores, errors);
    if (loss == 0)
        return 0;
    const int64_t first = document * model->n_dense;
    float squared_length = 1;
    for (int64_t j = 0; j < model->n_dense; j++)
        squared_length += model->dense[first + j] * model->dense[first + j];
    const float step = step_for(rate, squared_length);

    add_row(network->biases, errors, BIAS_MASS * step, hidden_width(network));
    if (network->stride == 4)
        move_rows(*network, 4, ids_of(&model->features, document), errors, step * value);
    else
        move_rows(*network, network->stride, ids_of(&model->features, document), errors,
                  step * value);
    for (int64_t j = 0; j < model->n_dense; j++)
        move_row(dense_row(model, j), errors, step * model->dense[first + j], network->stride);
    return loss;
}

/* Its time follows the rows' entries, not the labels. Both arrays are all zeros before and after.
 */
static inline float train_sparse(const fe_classifier *model, int64_t document, float rate,
                                 float *restrict sums, float *restrict shortfalls) {
    const fe_network net = model->network;
    const id_list rows = ids_of(&model->features, document);
    const id_list labels = ids_of(&model->labels, document);
    add_bag(&net, rows.ids, rows.count, sums);
    const float value = sums[net.width] > 0 ? 1 / root_of_mass(&net, sums) : 0;
    const float step = step_for(rate, 1) * value;
    /* A label's error is the lesser of its shortfall and its room below the limit. */
    float loss = 0;
    for (const int32_t *label = labels.ids; label < labels.ids + labels.count; label++) {
        const float shortfall = SPARSE_GOAL - value * sums[*label];
        shortfalls[*label] = shortfall > 0 ? shortfall : 0;
        sums[*label] = -1e30f;
        loss += shortfalls[*label] * shortfalls[*label];
    }
    for (const int32_t *row = rows.ids; row < rows.ids + rows.count; row++) {
        const float factor = step * net.masses[*row];
        for (int64_t at = net.offsets[*row], end = net.offsets[*row + 1]; at < end; at++) {
            const float room = SPARSE_LIMIT - value * sums[net.labels[at]];
            const float shortfall = shortfalls[net.labels[at]];
            /* Most are zero, and a write would take the line from the other threads. */
            if (UNLIKELY((room < 0) | (shortfall > 0)))
                net.values[at] += factor * (room < shortfall ? room : shortfall);
        }
    }
    for (const int32_t *row = rows.ids; row < rows.ids + rows.count; row++) {
        for (int64_t at = net.offsets[*row], end = net.offsets[*row + 1]; at < end; at++) {
            const float room = SPARSE_LIMIT - value * sums[net.labels[at]];
            if (UNLIKELY(room < 0))
                loss += room * room;
            sums[net.labels[at]] = 0;
        }
    }
    for (const int32_t *label = labels.ids; label < labels.ids + labels.count; label++)
        sums[*label] = shortfalls[*label] = 0;
    sums[net.width] = 0;
    return loss;
}

static fe_status train_classifier(const fe_classifier *model, fe_classifier_batch batch,
                                  double *loss) {
    scratch memory = {0};
    float *scores = scratch_hidden(&memory, &model->network);
    float *errors = scratch_hidden(&memory, &model->network);
    const float fall = (batch.first_rate - batch.last_rate) / (float)batch.count;
    for (int64_t i = 0; i < batch.count && !memory.failed; i++) {
        const int64_t next = batch.documents[min_i64(i + 1, batch.count - 1)];
        __builtin_prefetch(ids_of(&model->features, next).ids);
        const float rate = batch.first_rate - fall * (float)i;
        *loss += model->network.rows
                     ? train_dense(model, batch.documents[i], rate, scores, errors)
                     : train_sparse(model, batch.documents[i], rate, scores, errors);
    }
    return scratch_release(&memory);
}

static fe_status score_documents(const fe_classifier *model, fe_classifier_batch batch,
                                 float *scores) {
    const int64_t n_labels = model->network.n_labels;
    scratch memory = {0};
    float *own = scratch_hidden(&memory, &model->network);
    for (int64_t i = 0; i < batch.count && !memory.failed; i++) {
        score_document(model, batch.documents[i], own);
        memcpy(scores + i * n_labels, own, (size_t)n_labels * sizeof *own);
    }
    return scratch_release(&memory);
}
