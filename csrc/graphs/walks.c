#include "walks.h"

#include "steps.h"

/* The item at a place in a random permutation, which is never stored. A Feistel network permutes
 * the numbers of enough bits, and is applied again until the result is in range. */
static int32_t shuffled(uint64_t stream, uint64_t place, uint64_t size) {
    const int bits = 64 - __builtin_clzll(size | 8), low_bits = bits / 2;
    const uint64_t low_mask = (1u << low_bits) - 1, high_mask = (1u << (bits - low_bits)) - 1;
    do {
        uint64_t low = place & low_mask, high = place >> low_bits;
        for (uint64_t pass = 0; pass < 4; pass += 2) {
            low ^= random_bits(stream, 4 * high + pass) & low_mask;
            high ^= random_bits(stream, 4 * low + pass + 1) & high_mask;
        }
        place = high << low_bits | low;
    } while (place >= size);
    return (int32_t)place;
}

static walker start_walker(const fe_walks *walks, uint64_t number, int32_t *path) {
    const uint64_t n_nodes = (uint64_t)walks->graph.n_nodes;
    const uint64_t order = random_bits(walks->order_stream, number / n_nodes);
    const int32_t start = shuffled(order, number % n_nodes, n_nodes);
    __builtin_prefetch(&walks->graph.offsets[start]);
    return (walker){.stream = random_bits(walks->step_stream, number), .next = start, .path = path};
}

static bool is_cancelled(const fe_walks *walks) {
    return __atomic_load_n(&walks->is_cancelled, __ATOMIC_RELAXED);
}

void fe_cancel_walks(fe_walks *walks) {
    __atomic_store_n(&walks->is_cancelled, true, __ATOMIC_RELAXED);
}

/* Each walk gets a full length of `paths`. */
static void walk_group(const fe_walks *walks, int64_t first, int size, int32_t *paths,
                       int64_t *lengths) {
    const fe_graph *graph = &walks->graph;
    const double ceiling = walks->q < 1 ? 1 / walks->q : 1;
    const step_bias bias = {1 / walks->p / ceiling, 1 / ceiling, 1 / walks->q / ceiling};
    walker group[GROUP_SIZE];
    for (int i = 0; i < size; i++) {
        group[i] = start_walker(walks, (uint64_t)(first + i), paths + i * walks->length);
        lengths[i] = walks->length;
    }
    for (int64_t step = 0; size && !is_cancelled(walks); step++) {
        for (int i = size - 1; i >= 0; i--) {
            walker *self = &group[i];
            self->path[step] = self->next;
            self->before = self->here;
            self->here = row_of(graph, self->next);
            if (UNLIKELY(!self->here.degree)) {
                lengths[(self->path - paths) / walks->length] = step + 1;
                *self = group[--size];
            }
        }
        if (step + 1 == walks->length)
            break;
        if (step == 0 || (walks->p == 1 && walks->q == 1))
            fe_first_order_steps(graph, group, size);
        else
            fe_second_order_steps(graph, bias, group, size);
    }
}

int64_t fe_walk(const fe_walks *walks, int64_t first, int64_t count, int32_t *tokens,
                int64_t *lengths) {
    int64_t n_tokens = 0;
    for (int64_t done = 0; done < count; done += GROUP_SIZE) {
        const int size = (int)min_i64(GROUP_SIZE, count - done);
        const int32_t *path = tokens + n_tokens;
        walk_group(walks, first + done, size, tokens + n_tokens, lengths + done);
        if (is_cancelled(walks))
            return 0;
        for (int64_t i = done; i < done + size; i++, path += walks->length) {
            if (path != tokens + n_tokens)
                memmove(tokens + n_tokens, path, (size_t)lengths[i] * sizeof *path);
            n_tokens += lengths[i];
        }
    }
    return n_tokens;
}
