#include "graph.h"

#include "../corpus/alias.h"
#include "../scratch.h"

static void fill_set(const fe_graph *graph, graph_row row) {
    const neighbour_set set = set_of(graph, row);
    memset(set.buckets, NO_NODE, set.size * sizeof *set.buckets);
    for (int64_t edge = row.first; edge < row.first + row.degree; edge++) {
        uint32_t place = home_bucket(set, graph->neighbours[edge]);
        while (is_full(&set.buckets[place]))
            place = next_bucket(set, place);
        int32_t *slots = set.buckets[place].slots, n_taken = 0;
        for (int slot = 0; slot < FE_BUCKET_SLOTS; slot++)
            n_taken += slots[slot] != NO_NODE;
        slots[n_taken] = graph->neighbours[edge];
    }
}

/* `heights` and `table` are working memory, as long as the row. */
static fe_status fill_columns(const fe_graph *graph, graph_row row, double *heights,
                              fe_alias_column *table) {
    const int32_t *neighbours = graph->neighbours + row.first;
    double *shares = graph->shares + row.first, total = 0, largest = 0;
    for (int32_t i = 0; i < row.degree; i++)
        total += shares[i];
    for (int32_t i = 0; i < row.degree; i++) {
        shares[i] /= total;
        heights[i] = shares[i] * row.degree;
        largest = shares[i] > largest ? shares[i] : largest;
    }
    graph->largest_shares[row.node] = largest;
    const fe_status status = row.degree ? fe_alias_build(heights, row.degree, table) : FE_OK;
    for (int32_t i = 0; i < row.degree && !status; i++)
        graph->columns[row.first + i] =
            (fe_edge_column){table[i].threshold, neighbours[i], neighbours[table[i].alias]};
    return status;
}

static fe_status fill_all_columns(const fe_graph *graph, int32_t begin, int32_t end) {
    int64_t longest = 0;
    for (int32_t node = begin; node < end; node++)
        longest = max_i64(longest, row_of(graph, node).degree);
    scratch memory = {0};
    double *heights = scratch_zeros(&memory, longest, sizeof *heights);
    fe_alias_column *table = scratch_zeros(&memory, longest, sizeof *table);
    for (int32_t node = begin; node < end && !memory.failed; node++)
        memory.failed = fill_columns(graph, row_of(graph, node), heights, table) != FE_OK;
    return scratch_release(&memory);
}

fe_status fe_index_rows(const fe_graph *graph, int32_t begin, int32_t end) {
    for (int32_t node = begin; node < end && graph->buckets; node++)
        fill_set(graph, row_of(graph, node));
    return graph->shares ? fill_all_columns(graph, begin, end) : FE_OK;
}
