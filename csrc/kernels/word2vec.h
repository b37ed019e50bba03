/* Skip-gram and CBOW with negative sampling.
 *
 * Hogwild: any number of threads may train the same matrices at once, without locks. The races are
 * intended. They touch only floats, never an index, so the worst outcome is a lost update. */
#pragma once

#include "../corpus/alias.h"
#include "windows.h"

typedef enum { FE_SKIPGRAM, FE_CBOW } fe_architecture;

typedef struct {
    fe_architecture architecture;
    fe_window_source source;
    fe_alias_table noise; /* over the rows */
    int32_t negative;
    float *inputs, *outputs;
    int32_t n_hot; /* each call trains its own copy of this many first rows (hot_rows.inc) */
    int64_t vector_size;
    int64_t stride; /* floats from one row to the next: whole cache lines, padded with zeros */
} fe_word2vec;

/* One pass over the corpus. Its step s (see order.h) trains at rate + s * rate_step. */
typedef struct {
    uint64_t stream;
    double rate, rate_step;
} fe_epoch;

typedef struct {
    double loss;
    int64_t predictions;
} fe_tally;

/* Takes the steps begin..end-1 of the epoch, and adds to the tally. */
typedef fe_status fe_word2vec_kernel(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                     int64_t end, fe_tally *tally);
