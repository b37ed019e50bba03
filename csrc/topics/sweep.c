#include "sweep.h"

#include "../system.h"

enum { LINE_LONGS = LINE_BYTES / sizeof(int64_t) };

/* A thread with nothing to do yields so many times, and then sleeps between looks. */
enum { YIELDS = 200 };

static int64_t acquire(const int64_t *from) { return __atomic_load_n(from, __ATOMIC_ACQUIRE); }
static void release(int64_t *to, int64_t value) { __atomic_store_n(to, value, __ATOMIC_RELEASE); }

static int64_t *turns_taken(const fe_sweep *sweep, int64_t block) {
    return sweep->turns_taken + sweep->blocks[block].part * LINE_LONGS;
}

static bool is_ready(const fe_sweep *sweep, const fe_queue *queue) {
    const int64_t block = acquire(&queue->next);
    return block < queue->end &&
           (sweep->turns[block] < 0 || sweep->turns[block] == acquire(turns_taken(sweep, block)));
}

static bool take(const fe_sweep *sweep, fe_queue *queue) {
    if (acquire(&queue->is_taken) || !is_ready(sweep, queue) ||
        __atomic_exchange_n(&queue->is_taken, true, __ATOMIC_ACQUIRE))
        return false;
    if (is_ready(sweep, queue)) /* another thread may have moved it on meanwhile */
        return true;
    release(&queue->is_taken, false);
    return false;
}

/* NULL once the queues that are left have a thread each, which will finish them. */
static fe_queue *await_queue(const fe_sweep *sweep, int64_t own) {
    for (int looks = 0;; looks += looks < YIELDS) {
        bool is_work_left = false;
        for (int64_t i = 0; i < sweep->n_queues; i++) {
            fe_queue *queue = sweep->queues + (own + i) % sweep->n_queues;
            if (take(sweep, queue))
                return queue;
            is_work_left |= !acquire(&queue->is_taken) && acquire(&queue->next) < queue->end;
        }
        if (!is_work_left)
            return NULL;
        if (looks < YIELDS)
            fe_yield();
        else
            fe_nap();
    }
}

fe_status fe_run_sweep(const fe_sweep *sweep, int64_t own, int64_t most_tokens, int64_t *covered) {
    fe_status status = FE_OK;
    for (fe_queue *queue;
         status == FE_OK && *covered < most_tokens && (queue = await_queue(sweep, own));) {
        const int64_t number = queue->next;
        const fe_block *block = sweep->blocks + number;
        const double start = fe_seconds();
        status = sweep->kernel(sweep->model, block, sweep->stream, &queue->gain);
        sweep->seconds[number] = fe_seconds() - start;
        *covered += block->end - block->begin;
        if (sweep->turns[number] >= 0)
            release(turns_taken(sweep, number), sweep->turns[number] + 1);
        release(&queue->next, number + 1);
        release(&queue->is_taken, false);
    }
    return status;
}
