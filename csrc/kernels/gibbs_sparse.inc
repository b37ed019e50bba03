/* The sparse sampler, for many topics. It goes word by word, and keeps that word's
 * phi_k = (n_kw + eta) / (n_k + V eta). The weight (n_dk + alpha_k) phi_k then has two parts:
 *
 *   - n_dk phi_k is zero outside the document's short list of topics;
 *   - alpha_k phi_k, the smoothing, is the same for every document. It is seldom drawn from, so
 *     only its sums are kept up to date: in all, and for about sqrt(K) groups of topics. */
#include "gibbs.inc"

/* How many tokens early a document's list is fetched. Its place is fetched twice as early. */
enum { SPARSE_AHEAD = 4 };

typedef struct {
    fe_gibbs model;
    int64_t *totals;
    open_list word;
    float *phi;  /* by topic, and a zero for the spare places of lists */
    float *sums; /* for choose_weight */
    double smoothing, *group_smoothing;
    int group_shift;
    likelihood_change change;
} sparse_sampler;

static inline void set_phi(sparse_sampler *s, int topic, float before, float phi) {
    const double change = (double)s->model.alpha[topic] * ((double)phi - before);
    s->smoothing += change;
    s->group_smoothing[topic >> s->group_shift] += change;
    s->phi[topic] = phi;
}

static inline void refresh_phi(sparse_sampler *s, int topic) {
    const float in_word = (float)s->word.counts[topic] + s->model.eta;
    const float phi = in_word / ((float)s->totals[topic] + (float)s->model.eta_sum);
    set_phi(s, topic, s->phi[topic], phi);
}

static inline void refresh_touched(sparse_sampler *s, int n_touched) {
    for (int i = 0; i < n_touched; i++)
        refresh_phi(s, s->word.touched[i]);
}

/* A topic in proportion to its smoothing. */
static inline int choose_smoothed(const sparse_sampler *s, uint64_t bits) {
    const int n_topics = s->model.n_topics, last_group = (n_topics - 1) >> s->group_shift;
    double rest = (double)(int64_t)(bits >> 11) * 0x1p-53 * s->smoothing;
    int group = 0;
    for (; group < last_group && rest >= s->group_smoothing[group]; group++)
        rest -= s->group_smoothing[group];
    for (int topic = group << s->group_shift; topic < n_topics; topic++)
        if ((rest -= s->model.alpha[topic] * s->phi[topic]) < 0 && s->phi[topic] > 0)
            return topic;
    return NO_CHOICE;
}

typedef struct {
    int32_t *topics, *counts, *length;
} topic_list;

static inline topic_list list_of(fe_topic_counts lists, int64_t owner) {
    const int64_t start = lists.starts[owner];
    return (topic_list){lists.topics + start, lists.counts + start, lists.lengths + owner};
}

/* The topic's place in the list, where it is appended with the count 0 if need be. */
static inline int place_of(topic_list list, int topic) {
    const int length = *list.length;
    int place = length;
    for (int i = 0; i < length; i += LANES) {
        const uint32_t found = mask_bits(ivec_load(list.topics + i) == topic);
        place = found ? i + __builtin_ctz(found) : place;
    }
    list.topics[place] = topic;
    *list.length = length + (place == length);
    return place;
}

static inline void take_one(topic_list list, int place, int n_topics) {
    if (--list.counts[place] == 0) {
        const int last = --*list.length;
        list.topics[place] = list.topics[last];
        list.counts[place] = list.counts[last];
        list.topics[last] = n_topics;
        list.counts[last] = 0;
    }
}

/* The sum of n_dk phi_k over a document's list. On the way it finds the place of `own`. */
SPECIALISED float weigh_list(const sparse_sampler *s, topic_list list, int own, int *own_place) {
    const int length = *list.length;
    vec sums = vec_zero();
    uint32_t found = 0;
    int found_at = 0;
    for (int i = 0; i < length; i += LANES) {
        sums = vec_fma(vec_load_counts(list.counts + i), vec_gather(s->phi, list.topics + i), sums);
        vec_store(s->sums + i, sums);
        found_at += found ? 0 : LANES;
        found |= mask_bits(ivec_load(list.topics + i) == own);
    }
    *own_place = found_at - LANES + __builtin_ctz(found);
    return vec_sum(sums);
}

SPECIALISED void sample_token(sparse_sampler *s, int64_t i, uint64_t draw) {
    const fe_gibbs *model = &s->model;
    const topic_list document = list_of(model->documents, model->runs.tokens[i]);
    const int old = model->assignments[i];
    const float old_phi = s->phi[old];
    s->phi[old] = 0; /* both parts now cover the other topics only */
    int old_place;
    const float listed = weigh_list(s, document, old, &old_place);
    const float others = listed + (float)(s->smoothing - (double)model->alpha[old] * old_phi);
    const float old_joint = ((float)(document.counts[old_place] - 1) + model->alpha[old]) *
                            ((float)(s->word.counts[old] - 1) + model->eta);
    if (stays(draw, old_joint * inverse_total(s->totals[old] - 1, (float)model->eta_sum), others)) {
        s->phi[old] = old_phi;
        return;
    }

    const float target = random_fraction((uint32_t)draw) * others;
    set_phi(s, old, old_phi, 0);
    int place;
    if (target < listed) {
        place = choose_weight(s->sums, (*document.length + LANES - 1) / LANES, LANES, target);
    } else {
        const int topic = choose_smoothed(s, random_bits(draw, 0));
        place = topic == NO_CHOICE ? NO_CHOICE : place_of(document, topic);
    }
    if (LIKELY(place != NO_CHOICE)) {
        const int new = document.topics[place];
        note_move(&s->change, old_joint,
                  ((float)document.counts[place] + model->alpha[new]) *
                      ((float)s->word.counts[new] + model->eta));
        model->assignments[i] = (uint16_t)new;
        document.counts[place]++;
        take_one(document, old_place, model->n_topics);
        open_list_add(&s->word, new, 1);
        s->word.counts[old]--;
        s->totals[new]++, s->totals[old]--;
        refresh_phi(s, new);
    }
    refresh_phi(s, old);
}

SPECIALISED void prefetch_documents(const fe_gibbs *model, int64_t i, int64_t last) {
    const fe_topic_counts lists = model->documents;
    const int32_t later = model->runs.tokens[min_i64(i + 2 * SPARSE_AHEAD, last)];
    __builtin_prefetch(lists.starts + later);
    __builtin_prefetch(lists.lengths + later);
    const topic_list soon = list_of(lists, model->runs.tokens[min_i64(i + SPARSE_AHEAD, last)]);
    const int middle = *soon.length / 2, end = *soon.length;
    __builtin_prefetch(soon.topics), __builtin_prefetch(soon.counts);
    __builtin_prefetch(soon.topics + middle), __builtin_prefetch(soon.counts + middle);
    __builtin_prefetch(soon.topics + end), __builtin_prefetch(soon.counts + end);
}

static fe_status sample_sparse(const fe_gibbs *model, int64_t *totals, uint64_t stream,
                               int64_t begin, int64_t end, double *gain) {
    const int n_topics = model->n_topics;
    scratch memory = {0};
    sparse_sampler s = {.model = *model, .totals = totals, .change = NO_CHANGE};
    while (1 << 2 * s.group_shift < n_topics)
        s.group_shift++;
    s.word = open_list_new(&memory, n_topics);
    s.phi = scratch_zeros(&memory, n_topics + 1, sizeof *s.phi);
    s.sums = scratch_zeros(&memory, n_topics, sizeof *s.sums);
    s.group_smoothing = scratch_zeros(&memory, 1 << s.group_shift, sizeof *s.group_smoothing);
    if (memory.failed)
        return scratch_release(&memory);
    for (int topic = 0; topic < n_topics; topic++)
        refresh_phi(&s, topic);

    for (int64_t run = document_at(&model->runs, begin), i = begin; i < end; run++) {
        const int64_t stop = min_i64(model->runs.offsets[run + 1], end);
        if (i == stop)
            continue;
        const int64_t word = run % model->n_owners;
        open_list_load(&s.word, model->words, word);
        refresh_touched(&s, s.word.n_touched);
        for (; i < stop; i++) {
            prefetch_documents(&s.model, i, end - 1);
            sample_token(&s, i, random_bits(stream, (uint64_t)i));
        }
        const int n_touched = s.word.n_touched;
        open_list_store(&s.word, model->words, word, n_topics);
        refresh_touched(&s, n_touched);
    }
    *gain += total_change(s.change);
    return scratch_release(&memory);
}
