#include "counts.h"

fe_status fe_add_runs(fe_topic_counts lists, int32_t n_topics, const uint16_t *assignments,
                      const int32_t *amounts, const int64_t *offsets, const int32_t *owners,
                      int64_t n_runs) {
    scratch memory = {0};
    open_list list = open_list_new(&memory, n_topics);
    for (int64_t run = 0; run < n_runs && !memory.failed; run++) {
        if (offsets[run] == offsets[run + 1])
            continue;
        open_list_load(&list, lists, owners[run]);
        for (int64_t i = offsets[run]; i < offsets[run + 1]; i++)
            open_list_add(&list, assignments[i], amounts ? amounts[i] : 1);
        open_list_store(&list, lists, owners[run], n_topics);
    }
    return scratch_release(&memory);
}

void fe_take_places(int64_t *keys, int64_t n_keys, int64_t *cursors) {
    for (int64_t i = 0; i < n_keys; i++)
        keys[i] = cursors[keys[i]]++;
}
