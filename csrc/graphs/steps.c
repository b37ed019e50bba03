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

/* The most that the shares of the near nodes can add up to. */
static inline double near_bound(const fe_graph *graph, const walker *self) {
    return self->before.degree * largest_share(graph, self->here);
}

/* Whether near nodes are much easier to find among the previous node's neighbours than here. */
static inline bool has_reached_hub(const fe_graph *graph, const walker *self) {
    return self->before.degree >= 16 && near_bound(graph, self) < 0.25;
}

/* A dart at the previous node's neighbours, with the largest share of room for each. */
static bool hits_near(const fe_graph *graph, walker *self) {
    const graph_row here = self->here, before = self->before;
    self->next = graph->neighbours[begin_draw(graph, before, next_bits(self)).edge]; /* uniform */
    if (!set_has(set_of(graph, here), self->next) || self->next == before.node)
        return false;
    return !graph->shares ||
           next_fraction(self) * largest_share(graph, here) < share_to(graph, here, self->next);
}

/* With a large q most darts fly over the far nodes. So this lowers the ceiling to those, and the
 * near nodes get an area for their excess: exactly, if `adds_up`, or else for `hits_near`. */
static bool hits_under_low_ceiling(const fe_graph *graph, step_bias bias, walker *self,
                                   bool adds_up, int32_t n_trials) {
    const int32_t previous = self->before.node;
    const double near_share = adds_up ? sum_near(graph, self, INFINITY) : near_bound(graph, self);
    const double near_area = near_share * (bias.near - bias.far);
    const double back_area =
        bias.back > bias.far ? share_to(graph, self->here, previous) * (bias.back - bias.far) : 0;
    for (int32_t trial = 0; trial < n_trials; trial++) {
        const double dart = next_fraction(self) * (bias.far + back_area + near_area);
        if (dart < bias.far) {
            self->next = end_draw(graph, begin_draw(graph, self->here, next_bits(self)));
            if (self->next == previous && dart >= bias.back)
                continue;
        } else if (dart < bias.far + back_area) {
            self->next = previous;
        } else if (adds_up) {
            sum_near(graph, self, next_fraction(self) * near_share);
        } else if (!hits_near(graph, self)) {
            continue;
        }
        return true;
    }
    return false;
}

OUT_OF_LINE void step_alone(const fe_graph *graph, step_bias bias, walker *self) {
    if (bias.far < bias.near) {
        if (has_reached_hub(graph, self) &&
            hits_under_low_ceiling(graph, bias, self, false, self->before.degree / 4))
            return;
        if (hits_under_low_ceiling(graph, bias, self, true, self->here.degree))
            return;
    }
    const double total = sum_all(graph, bias, self, INFINITY);
    sum_all(graph, bias, self, next_fraction(self) * total);
}

/* About as many trials as take the time of `step_alone`. */
static inline int64_t patience_of(const fe_graph *graph, step_bias bias, const walker *self) {
    const int64_t here = self->here.degree, before = self->before.degree;
    if (bias.far >= bias.near)
        return 2 + here;
    const bool hits_seldom = bias.far < 0.1 && has_reached_hub(graph, self);
    return 2 + (hits_seldom ? 0 : min_i64(here, before) / 4);
}

/* The middle, where a search starts. It is all of a short row. */
SPECIALISED void prefetch_row(const fe_graph *graph, graph_row row) {
    __builtin_prefetch(&graph->neighbours[row.first + row.degree / 2]);
    if (graph->shares)
        __builtin_prefetch(&graph->shares[row.first + row.degree / 2]);
}

/* Walkers are sorted into lists by what they need next, since a branch would be a coin toss. */
typedef struct {
    walker **items;
    int size;
} walker_list;

static inline void add_if(walker_list *list, walker *self, bool condition) {
    list->items[list->size] = self;
    list->size += condition;
}

SPECIALISED void throw_darts(const fe_graph *graph, step_bias bias, walker_list pending) {
    const double back_excess = excess(bias.back, 1);
    for (int i = 0; i < pending.size; i++) {
        walker *self = pending.items[i];
        self->draw = begin_draw(graph, self->here, next_bits(self));
        self->dart = next_fraction(self) * (1 + back_excess * self->back_share);
    }
}

/* A dart that is lower than any bar could be has hit, and goes into neither list. */
SPECIALISED void sort_darts(const fe_graph *graph, step_bias bias, walker_list pending,
                            walker_list *over_bars, walker_list *over_excess) {
    const double lowest = bias.near < bias.far ? bias.near : bias.far;
    for (int i = 0; i < pending.size; i++) {
        walker *self = pending.items[i];
        self->next = end_draw(graph, self->draw);
        __builtin_prefetch(&graph->offsets[self->next]);
        const bool may_miss = (self->dart >= lowest) | (self->next == self->before.node);
        add_if(over_bars, self, may_miss & (self->dart < 1));
        add_if(over_excess, self, self->dart >= 1);
    }
}

SPECIALISED void judge_bars(const fe_graph *graph, step_bias bias, walker_list darts,
                            walker_list *missed) {
    for (int i = 0; i < darts.size && graph->buckets; i++) {
        const neighbour_set set = set_of(graph, darts.items[i]->before);
        __builtin_prefetch(&set.buckets[home_bucket(set, darts.items[i]->next)]);
    }
    for (int i = 0; i < darts.size; i++) {
        walker *self = darts.items[i];
        add_if(missed, self, self->dart >= bias_to(graph, bias, self->before, self->next));
    }
}

/* The area was made for the row's largest share, so only these walkers look up the true one. */
SPECIALISED void judge_excess(const fe_graph *graph, step_bias bias, walker_list darts,
                              walker_list *missed) {
    for (int i = 0; i < darts.size; i++)
        prefetch_row(graph, darts.items[i]->here);
    for (int i = 0; i < darts.size; i++) {
        walker *self = darts.items[i];
        self->next = self->before.node;
        self->back_share = share_to(graph, self->here, self->next);
        add_if(missed, self, self->dart - 1 >= self->back_share * (bias.back - 1));
    }
}

/* Takes the steps of those that have had enough trials, and leaves the others in the list. */
SPECIALISED void step_impatient(const fe_graph *graph, step_bias bias, walker_list *missed,
                                walker_list impatient) {
    const walker_list all = *missed;
    missed->size = 0;
    for (int i = 0; i < all.size; i++) {
        walker *self = all.items[i];
        add_if(&impatient, self, --self->patience == 0);
        add_if(missed, self, self->patience != 0);
    }
    for (int i = 0; i < impatient.size; i++) {
        prefetch_row(graph, impatient.items[i]->here);
        prefetch_row(graph, impatient.items[i]->before);
    }
    for (int i = 0; i < impatient.size; i++)
        step_alone(graph, bias, impatient.items[i]);
}

void fe_second_order_steps(const fe_graph *shared, step_bias bias, walker *group, int size) {
    const fe_graph graph = *shared;
    walker *lists[3][GROUP_SIZE + 1]; /* `add_if` writes beyond the end */
    walker_list pending = {lists[0], size};
    for (int i = 0; i < size; i++) {
        walker *self = pending.items[i] = &group[i];
        self->patience = patience_of(&graph, bias, self);
        if (bias.back > 1)
            self->back_share = largest_share(&graph, self->here);
    }
    while (pending.size) {
        walker_list over_bars = {lists[1], 0}, over_excess = {lists[2], 0};
        throw_darts(&graph, bias, pending);
        sort_darts(&graph, bias, pending, &over_bars, &over_excess);
        pending.size = 0;
        judge_bars(&graph, bias, over_bars, &pending);
        judge_excess(&graph, bias, over_excess, &pending);
        step_impatient(shared, bias, &pending, (walker_list){lists[1], 0});
    }
}
