/* The dense sampler, for few topics. It goes document by document, keeps that document's
 * (n_dk + alpha_k) / (n_k + V eta) as a vector, and multiplies it by each word's row of counts. */
#include "gibbs.inc"

/* How many tokens early a word's row is fetched. */
enum { DENSE_AHEAD = 6, LINE_VECTORS = LINE_FLOATS / LANES };

typedef struct {
    int64_t *totals;
    float *inverses; /* by topic: 1 / (n_k + V eta) */
    float *weights;  /* by topic, for the current document */
    float *sums;     /* for choose_weight */
    int32_t *masks;  /* all ones but for a zero in the middle: a slice of it leaves out one topic */
    int stride;
    likelihood_change change;
} dense_sampler;

/* The total weight of the topics but `own`. Subtracting that one afterwards would cancel badly. */
SPECIALISED float weigh_topics(const dense_sampler *s, int stride, const int32_t *word,
                               const int32_t *upcoming, int own, float eta) {
    const int32_t *others = s->masks + stride - own;
    vec sums[LINE_VECTORS] = {0};
    for (int line = 0; line < stride; line += LINE_FLOATS) {
        __builtin_prefetch(upcoming + line, FOR_WRITING);
        UNROLLED
        for (int v = 0; v < LINE_VECTORS; v++) {
            const int k = line + v * LANES;
            const vec weights = vec_where(ivec_load(others + k), vec_load(s->weights + k));
            sums[v] = vec_fma(vec_load_counts(word + k) + eta, weights, sums[v]);
            vec_store(s->sums + k, sums[v]);
        }
    }
    UNROLLED
    for (int v = 1; v < LINE_VECTORS; v++)
        sums[0] += sums[v];
    return vec_sum(sums[0]);
}

SPECIALISED void sample_document(const fe_gibbs *model, dense_sampler *s, int stride,
                                 int32_t *document, uint64_t stream, int64_t begin, int64_t end,
                                 int64_t last) {
    const float *alpha = model->alpha, eta = model->eta, eta_sum = (float)model->eta_sum;
    const int32_t *words = model->runs.tokens;
    for (int k = 0; k < stride; k += LANES) {
        const vec prior_and_counts = vec_load_counts(document + k) + vec_load(alpha + k);
        vec_store(s->weights + k, prior_and_counts * vec_load(s->inverses + k));
    }
    for (int64_t i = begin; i < end; i++) {
        int32_t *word = model->words.counts + (int64_t)words[i] * stride;
        const int64_t ahead = words[min_i64(i + DENSE_AHEAD, last)];
        const int old = model->assignments[i];
        const float old_in_document = (float)(document[old] - 1) + alpha[old];
        const float old_joint = old_in_document * ((float)(word[old] - 1) + eta);
        const float old_inverse = inverse_total(s->totals[old] - 1, eta_sum);
        const float others =
            weigh_topics(s, stride, word, model->words.counts + ahead * stride, old, eta);

        const uint64_t draw = random_bits(stream, (uint64_t)i);
        if (stays(draw, old_joint * old_inverse, others))
            continue;
        const float target = random_fraction((uint32_t)draw) * others;
        const int new = choose_weight(s->sums, stride / LINE_FLOATS, LINE_FLOATS, target);
        if (UNLIKELY(new == NO_CHOICE))
            continue;

        const float new_joint = ((float)document[new] + alpha[new]) * ((float)word[new] + eta);
        note_move(&s->change, old_joint, new_joint);
        model->assignments[i] = (uint16_t)new;
        word[old]--, document[old]--, s->totals[old]--;
        word[new]++, document[new]++, s->totals[new]++;
        s->inverses[old] = old_inverse;
        s->inverses[new] = inverse_total(s->totals[new], eta_sum);
        s->weights[old] = old_in_document * old_inverse;
        s->weights[new] = ((float)document[new] + alpha[new]) * s->inverses[new];
    }
}

static fe_status sample_dense(const fe_gibbs *shared, int64_t *totals, uint64_t stream,
                              int64_t begin, int64_t end, double *gain) {
    const fe_gibbs model = *shared;
    const int stride = (int)round_up(model.n_topics, LINE_FLOATS);
    scratch memory = {0};
    dense_sampler s = {.totals = totals, .stride = stride, .change = NO_CHANGE};
    s.inverses = scratch_zeros(&memory, stride, sizeof *s.inverses);
    s.weights = scratch_zeros(&memory, stride, sizeof *s.weights);
    s.sums = scratch_zeros(&memory, stride, sizeof *s.sums);
    s.masks = scratch_zeros(&memory, 2 * stride, sizeof *s.masks);
    if (memory.failed)
        return scratch_release(&memory);
    memset(s.masks, 0xFF, 2 * (size_t)stride * sizeof *s.masks);
    s.masks[stride] = 0;
    for (int k = 0; k < model.n_topics; k++)
        s.inverses[k] = inverse_total(totals[k], (float)model.eta_sum);

    for (int64_t run = document_at(&model.runs, begin); begin < end; run++) {
        const int64_t stop = min_i64(model.runs.offsets[run + 1], end);
        int32_t *document = model.documents.counts + run % model.n_owners * stride;
        if (begin < stop)
            sample_document(&model, &s, stride, document, stream, begin, stop, end - 1);
        begin = stop;
    }
    *gain += total_change(s.change);
    return scratch_release(&memory);
}
