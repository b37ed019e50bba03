/* See classifier.h. */
#include "bags.inc"
#include "classifier.h"
#include "softmax.inc"

/* A bias is a feature that every document has, with this squared value. */
#define BIAS_MASS 0.05f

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

/* A document's true labels and then sampled ones, padded to a multiple of LANES. */
typedef struct {
    int32_t *labels;
    float **rows, *rates, *scores;
    int64_t count;
} contest;

static inline void enter(contest *all, const fe_classifier *model, int64_t place, int32_t label) {
    all->labels[place] = label;
    all->rows[place] = output_of(&model->network, label);
    all->rates[place] = model->output_rates[label];
    prefetch_row(all->rows[place], hidden_width(&model->network));
}

static void draw_contest(contest *all, const fe_classifier *model, id_list labels,
                         uint64_t stream) {
    int64_t count = 0;
    for (; count < labels.count; count++)
        enter(all, model, count, labels.ids[count]);
    for (int draw = 0; draw < FE_NEGATIVES; draw++) {
        const int32_t label = alias_draw(model->noise, random_bits(stream, (uint64_t)draw));
        bool is_true = false;
        for (int64_t i = 0; i < labels.count; i++)
            is_true |= labels.ids[i] == label;
        enter(all, model, count, label);
        count += !is_true;
    }
    all->count = count;
    for (; count % LANES; count++)
        enter(all, model, count, all->labels[0]);
}

static inline double sigmoid_errors(float *scores, int64_t count, int64_t n_true, float rate) {
    log_sum loss = log_sum_zero();
    for (int32_t first = 0; first < count; first += LANES) {
        const ivec places = lane_numbers() + first;
        const vec signs = vec_select(places < (int32_t)n_true, vec_splat(1), vec_splat(-1));
        const vec labels = vec_where(places < (int32_t)count, signs);
        vec_store(scores + first, logistic_errors(vec_load(scores + first), labels, rate, &loss));
    }
    return log_sum_total(&loss);
}

/* Trains the contest's outputs, adds the hidden vector's gradient, and returns the loss. */
static double train_contest(const contest *all, const fe_classifier *model, int64_t n_true,
                            float rate, float *hidden, float *gradient) {
    const fe_network *network = &model->network;
    const output_block block = {.entering = hidden, .width = hidden_width(network)};
    float *errors = all->scores;
    score_rows(all->rows, round_up(all->count, LANES), hidden, block.width, errors);
    /* Each sampled label stands for all those that were not drawn. */
    for (int64_t i = 0; i < all->count; i++)
        errors[i] += network->biases[all->labels[i]] - model->log_draws[all->labels[i]];
    const double loss = model->is_multi_label ? sigmoid_errors(errors, all->count, n_true, rate)
                                              : softmax_errors(errors, all->count, 0, rate);
    for (int64_t i = 0; i < all->count; i++)
        network->biases[all->labels[i]] += BIAS_MASS * all->rates[i] * errors[i];
    apply_errors(block, (sinks){all->rows, all->rates}, all->count, errors, hidden, gradient);
    return loss;
}

static fe_status train_classifier(const fe_classifier *model, fe_classifier_batch batch,
                                  double *total_loss) {
    const fe_network *network = &model->network;
    int64_t room = 0;
    for (int64_t i = 0; network->outputs && i < batch.count; i++)
        room = max_i64(room, ids_of(&model->labels, batch.documents[i]).count);
    room += FE_NEGATIVES + LANES;
    scratch memory = {0};
    float *hidden = scratch_hidden(&memory, network), *gradient = scratch_hidden(&memory, network);
    contest all = {
        .labels = scratch_zeros(&memory, room, sizeof *all.labels),
        .rows = scratch_zeros(&memory, room, sizeof *all.rows),
        .rates = scratch_zeros(&memory, room, sizeof *all.rates),
        .scores = scratch_zeros(&memory, room, sizeof *all.scores),
    };
    const float fall = (batch.first_rate - batch.last_rate) / (float)batch.count;

    for (int64_t i = 0; i < batch.count && !memory.failed; i++) {
        const int64_t document = batch.documents[i];
        const int64_t next = batch.documents[min_i64(i + 1, batch.count - 1)];
        __builtin_prefetch(ids_of(&model->features, next).ids);
        const id_list features = ids_of(&model->features, document);
        const id_list labels = ids_of(&model->labels, document);

        memset(hidden, 0, (size_t)round_up(network->stride, LINE_FLOATS) * sizeof *hidden);
        add_bag(network, features.ids, features.count, hidden);
        const float value = normalise(network, hidden, root_of_mass(network, hidden));
        float squared_length = 1;
        for (int64_t j = 0; j < model->n_dense; j++) {
            const float x = model->dense[document * model->n_dense + j];
            move_row(hidden, row_of(network, (int32_t)(model->first_dense_row + j)), x,
                     network->stride);
            squared_length += x * x;
        }
        if (batch.hidden) {
            memcpy(batch.hidden + i * network->width, hidden,
                   (size_t)network->width * sizeof(float));
            continue;
        }

        float step = batch.first_rate - fall * (float)i;
        if (network->outputs) {
            memset(gradient, 0, (size_t)network->width * sizeof *gradient);
            draw_contest(&all, model, labels, random_bits(batch.stream, (uint64_t)document));
            *total_loss += train_contest(&all, model, labels.count, step, hidden, gradient);
            step = 1 / squared_length;
        } else {
            const float loss = hinge_errors(network, labels, hidden, gradient);
            if (loss == 0)
                continue;
            *total_loss += loss;
            step /= 1 + step * squared_length; /* an implicit step, which cannot overshoot */
            add_row(network->biases, gradient, BIAS_MASS * step, hidden_width(network));
        }

        if (network->stride == 4)
            move_rows(*network, 4, features, gradient, step * value);
        else
            move_rows(*network, network->stride, features, gradient, step * value);
        for (int64_t j = 0; j < model->n_dense; j++)
            move_row(row_of(network, (int32_t)(model->first_dense_row + j)), gradient,
                     step * model->dense[document * model->n_dense + j], network->stride);
    }
    return scratch_release(&memory);
}
