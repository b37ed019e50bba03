#include "steps.h"

#include <math.h>

void fe_first_order_steps(const fe_graph *shared, walker *group, int size) {
    const fe_graph graph = *shared; /* which no store can then change */
    for (walker *self = group; self < group + size; self++)
        self->draw = begin_draw(&graph, self->here, next_bits(self));
    for (walker *self = group; self < group + size; self++) {
        self->next = end_draw(&graph, self->draw);
        __builtin_prefetch(&graph.offsets[self->next]);
    }
}

/* Uniform on [0, 1). */
static inline double next_fraction(walker *self) {
    return (double)(int64_t)(next_bits(self) >> 11) * 0x1p-53;
}

static inline double excess(double height, double ceiling) {
    return height > ceiling ? height - ceiling : 0;
}

SPECIALISED double bias_to(const fe_graph *graph, step_bias bias, graph_row before, int32_t node) {
    const double heights[] = {bias.far, bias.near, bias.back, bias.back}; /* to avoid branches */
    const bool is_near = graph->buckets && set_has(set_of(graph, before), node);
    return heights[2 * (node == before.node) + is_near];
}

/* Adds up the bars of all edges until the sum exceeds `limit`, and leaves the last in `next`. */
static double sum_all(const fe_graph *graph, step_bias bias, walker *self, double limit) {
    const graph_row here = self->here;
    double sum = 0;
    for (int64_t edge = here.first; edge < here.first + here.degree && sum <= limit; edge++) {
        self->next = graph->neighbours[edge];
        sum += share_at(graph, here, edge) * bias_to(graph, bias, self->before, self->next);
    }
    return sum;
}

/* Likewise for the shares of the edges to near nodes. It reads only the shorter of the two rows. */
static double sum_near(const fe_graph *graph, walker *self, double limit) {
    const graph_row here = self->here, before = self->before;
    const bool reads_here = here.degree <= before.degree;
    const graph_row row = reads_here ? here : before;
    const neighbour_set other = set_of(graph, reads_here ? before : here);
    double sum = 0;
    for (int64_t edge = row.first; edge < row.first + row.degree && sum <= limit; edge++) {
        const int32_t node = graph->neighbours[edge];
        if (!set_has(other, node) || node == before.node)
            continue;
        self->next = node;
        sum += reads_here || !graph->shares ? share_at(graph, here, edge)
                                            : share_to(graph, here, node);
    }
    return sum;
}

/* With a large q most darts fly over the far nodes. So this lowers the ceiling to those, and the
 * near nodes get an area for their excess. Darts then miss only over a low way back. */
static bool hit_under_low_ceiling(const fe_graph *graph, step_bias bias, walker *self) {
    const int32_t previous = self->before.node;
    const double near_share = sum_near(graph, self, INFINITY);
    const double near_area = near_share * (bias.near - bias.far);
    const double back_area =
        bias.back > bias.far ? share_to(graph, self->here, previous) * (bias.back - bias.far) : 0;
    for (int32_t trial = 0; trial < self->here.degree; trial++) {
        const double dart = next_fraction(self) * (bias.far + back_area + near_area);
        if (dart < bias.far) {
            self->next = end_draw(graph, begin_draw(graph, self->here, next_bits(self)));
            if (self->next == previous && dart >= bias.back)
                continue;
        } else if (dart < bias.far + back_area) {
            self->next = previous;
        } else {
            sum_near(graph, self, next_fraction(self) * near_share);
        }
        return true;
    }
    return false;
}

OUT_OF_LINE void step_by_sums(const fe_graph *graph, step_bias bias, walker *self) {
    if (bias.far < bias.near && hit_under_low_ceiling(graph, bias, self))
        return;
    const double total = sum_all(graph, bias, self, INFINITY);
    sum_all(graph, bias, self, next_fraction(self) * total);
}

/* About as many trials as take the time of `step_by_sums`. */
static inline int64_t patience_of(step_bias bias, const walker *self) {
    const int64_t here = self->here.degree, before = self->before.degree;
    return 4 + (bias.far < bias.near ? min_i64(here, before) / 4 : here);
}

/* The area was made for the largest share, so that few steps need to look up the true one. */
static inline bool hits_back_excess(const fe_graph *graph, step_bias bias, walker *self) {
    self->next = self->before.node;
    self->back_share = share_to(graph, self->here, self->next);
    return self->dart - 1 < self->back_share * (bias.back - 1);
}

/* One trial for each. Those that miss stay in the list, and their number is returned. */
static int throw_darts(const fe_graph *shared, step_bias bias, walker **pending, int n_pending) {
    const fe_graph graph = *shared;
    const double back_excess = excess(bias.back, 1);
    for (int i = 0; i < n_pending; i++) {
        walker *self = pending[i];
        self->draw = begin_draw(&graph, self->here, next_bits(self));
        self->dart = next_fraction(self) * (1 + back_excess * self->back_share);
    }
    for (int i = 0; i < n_pending; i++) {
        walker *self = pending[i];
        self->next = end_draw(&graph, self->draw);
        if (graph.buckets) {
            const neighbour_set set = set_of(&graph, self->before);
            __builtin_prefetch(&set.buckets[home_bucket(set, self->next)]);
        }
    }
    int n_missed = 0;
    for (int i = 0; i < n_pending; i++) {
        walker *self = pending[i];
        bool misses = self->dart < 1 ? self->dart >= bias_to(&graph, bias, self->before, self->next)
                                     : !hits_back_excess(&graph, bias, self);
        if (UNLIKELY(--self->patience == 0) && misses) {
            step_by_sums(shared, bias, self);
            misses = false;
        }
        pending[n_missed] = self;
        n_missed += misses;
    }
    return n_missed;
}

void fe_second_order_steps(const fe_graph *graph, step_bias bias, walker *group, int size) {
    walker *pending[GROUP_SIZE];
    for (int i = 0; i < size; i++) {
        walker *self = pending[i] = &group[i];
        self->patience = patience_of(bias, self);
        if (bias.back > 1)
            self->back_share =
                graph->shares ? graph->largest_shares[self->here.node] : 1.0 / self->here.degree;
    }
    for (int n_pending = size; n_pending;)
        n_pending = throw_darts(graph, bias, pending, n_pending);
}
