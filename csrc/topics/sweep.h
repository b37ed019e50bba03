/* Hands a sweep's blocks to any number of threads, so that no two hold a document or a part of the
 * words at once. Each table of counts sees its blocks in a fixed order, and so the result does not
 * depend on the threads. */
#pragma once

#include "../kernels/gibbs.h"

/* The blocks of one part of the documents, which are sampled in order. The size of a cache line. */
typedef struct {
    int64_t next, end;
    int64_t is_taken;
    double gain;
    int64_t padding[4];
} fe_queue;

typedef struct {
    fe_gibbs_kernel *kernel;
    const fe_gibbs *model;
    uint64_t stream;
    const fe_block *blocks;
    const int64_t *turns; /* by block: how many of its word part come before it, or -1 if shared */
    double *seconds;      /* by block: how long it took */
    fe_queue *queues;
    int64_t n_queues;
    int64_t *turns_taken; /* by word part, a cache line apart */
} fe_sweep;

/* Samples blocks until it has covered `most_tokens`, or no block is left to take. It prefers the
 * queue `own`, whose documents this thread has in its cache. Adds the tokens to `covered`. */
fe_status fe_run_sweep(const fe_sweep *sweep, int64_t own, int64_t most_tokens, int64_t *covered);
