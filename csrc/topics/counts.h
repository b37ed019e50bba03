/* How often each topic occurs in each document, or in each word. Either is an "owner" here. */
#pragma once

#include "../scratch.h"
#include "layout.h"

/* Dense: `counts` is a matrix whose rows are padded to whole lines, and the rest is unused.
 *
 * Sparse: an owner has a list of the topics present, in any order, from `starts[owner]` on. It has
 * room for one more than it can ever need, in whole lines. Spare places hold the count 0 and the
 * topic n_topics. */
typedef struct {
    int32_t *counts;
    int32_t *topics;
    const int64_t *starts;
    int32_t *lengths;
} fe_topic_counts;

/* One list, spread out so that any topic's count is at hand. Between lists it is all zeros. */
typedef struct {
    int32_t *counts;  /* by topic */
    bool *listed;     /* by topic: whether it is in `touched` */
    int32_t *touched; /* the topics whose count is or was above 0 */
    int32_t n_touched;
} open_list;

static inline void open_list_add(open_list *list, int32_t topic, int32_t amount) {
    list->counts[topic] += amount;
    list->touched[list->n_touched] = topic;
    list->n_touched += !list->listed[topic];
    list->listed[topic] = true;
}

static inline void open_list_load(open_list *list, fe_topic_counts lists, int64_t owner) {
    const int64_t start = lists.starts[owner], end = start + lists.lengths[owner];
    for (int64_t i = start; i < end; i++)
        open_list_add(list, lists.topics[i], lists.counts[i]);
}

/* Packs the list again and clears it. `touched` keeps its contents. */
static inline void open_list_store(open_list *list, fe_topic_counts lists, int64_t owner,
                                   int32_t n_topics) {
    int32_t *topics = lists.topics + lists.starts[owner];
    int32_t *counts = lists.counts + lists.starts[owner];
    int32_t length = 0;
    for (int32_t i = 0; i < list->n_touched; i++) {
        const int32_t topic = list->touched[i], count = list->counts[topic];
        topics[length] = topic;
        counts[length] = count;
        length += count > 0;
        list->counts[topic] = 0;
        list->listed[topic] = false;
    }
    for (int64_t i = length; i <= max_i64(length, lists.lengths[owner]); i++) {
        topics[i] = n_topics;
        counts[i] = 0;
    }
    lists.lengths[owner] = length;
    list->n_touched = 0;
}

static inline open_list open_list_new(scratch *memory, int32_t n_topics) {
    open_list list = {0};
    list.counts = scratch_zeros(memory, n_topics, sizeof *list.counts);
    list.listed = scratch_zeros(memory, n_topics, sizeof *list.listed);
    list.touched = scratch_zeros(memory, n_topics + 1, sizeof *list.touched);
    return list;
}

/* Adds run r, topics[offsets[r] .. offsets[r + 1]), to the counts of owner `first` + r.
 * Each counts for its amount, or for 1 if `amounts` is NULL. */
fe_status fe_add_runs(fe_topic_counts table, int32_t n_topics, const uint16_t *topics,
                      const int32_t *amounts, const int64_t *offsets, int64_t first,
                      int64_t n_runs);

/* Adds the blocks' tokens to their words, of which `first_word` is owner 0, and to `totals`. */
fe_status fe_add_blocks(fe_topic_counts table, int32_t n_topics, fe_tokens tokens,
                        const fe_block *blocks, int64_t n_blocks, int64_t first_word,
                        int64_t *totals);

/* Writes the entries above zero of the owners first..last-1, and returns how many there are.
 * `topics` and `counts` need room for one more. With NULL for both, it gives only the `lengths`. */
int64_t fe_pack_counts(fe_topic_counts table, int32_t n_topics, int64_t first, int64_t last,
                       uint16_t *topics, int32_t *counts, int32_t *lengths);
