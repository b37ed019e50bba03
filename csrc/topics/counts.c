#include "counts.h"

static void add_run(fe_topic_counts table, int32_t n_topics, open_list *list, int64_t owner,
                    const uint16_t *topics, const int32_t *amounts, int64_t begin, int64_t end) {
    if (!table.topics) {
        int32_t *row = table.counts + owner * round_up(n_topics, LINE_FLOATS);
        for (int64_t i = begin; i < end; i++)
            row[topics[i]] += amounts ? amounts[i] : 1;
    } else if (begin < end) {
        open_list_load(list, table, owner);
        for (int64_t i = begin; i < end; i++)
            open_list_add(list, topics[i], amounts ? amounts[i] : 1);
        open_list_store(list, table, owner, n_topics);
    }
}

fe_status fe_add_runs(fe_topic_counts table, int32_t n_topics, const uint16_t *topics,
                      const int32_t *amounts, const int64_t *offsets, int64_t first,
                      int64_t n_runs) {
    scratch memory = {0};
    open_list list = open_list_new(&memory, n_topics);
    for (int64_t r = 0; r < n_runs && !memory.failed; r++)
        add_run(table, n_topics, &list, first + r, topics, amounts, offsets[r], offsets[r + 1]);
    return scratch_release(&memory);
}

fe_status fe_add_blocks(fe_topic_counts table, int32_t n_topics, fe_tokens tokens,
                        const fe_block *blocks, int64_t n_blocks, int64_t first_word,
                        int64_t *totals) {
    scratch memory = {0};
    open_list list = open_list_new(&memory, n_topics);
    for (const fe_block *block = blocks; block < blocks + n_blocks && !memory.failed; block++) {
        for (int64_t begin = block->begin, end = begin; begin < block->end; begin = end) {
            const int32_t word = word_of(tokens, begin);
            for (; end < block->end && word_of(tokens, end) == word; end++)
                totals[tokens.topics[end]]++;
            add_run(table, n_topics, &list, word - first_word, tokens.topics, NULL, begin, end);
        }
    }
    return scratch_release(&memory);
}

int64_t fe_pack_counts(fe_topic_counts table, int32_t n_topics, int64_t first, int64_t last,
                       uint16_t *topics, int32_t *counts, int32_t *lengths) {
    int64_t size = 0;
    for (int64_t owner = first; owner < last; owner++) {
        const bool is_list = table.topics;
        const int64_t start =
            is_list ? table.starts[owner] : owner * round_up(n_topics, LINE_FLOATS);
        const int32_t *row = table.counts + start;
        const int32_t width = is_list ? table.lengths[owner] : n_topics;
        int32_t length = 0;
        for (int32_t i = 0; i < width && !counts; i++)
            length += row[i] > 0;
        for (int32_t i = 0; i < width && counts; i++) {
            topics[size + length] = (uint16_t)(is_list ? table.topics[start + i] : i);
            counts[size + length] = row[i];
            length += row[i] > 0;
        }
        size += lengths[owner - first] = length;
    }
    return size;
}
