/* Walks through an epoch's steps, and hands batches of windows to the trainer. */
#include "word2vec.h"

#include "trainer.inc"

/* Runs lie far apart. Fetches what becomes of the words of the one from `step` on, and the tokens
 * of the one after it. */
SPECIALISED void prefetch_runs(const fe_window_source *source, const visiting_order *order,
                               int64_t step) {
    const int32_t *next = source->documents.tokens + position_at(order, step);
    const int32_t *later = source->documents.tokens + position_at(order, step + ORDER_RUN);
    for (int i = 0; i < ORDER_RUN; i += LINE_BYTES / sizeof *later)
        __builtin_prefetch(later + i, FOR_READING);
    for (int i = 0; i < ORDER_RUN; i++)
        __builtin_prefetch(source->uses + next[i], FOR_READING);
}

/* Adds the windows of the steps begin..end-1, which lie in one run. Returns how far their positions
 * lie from them. */
static int64_t add_steps(trainer *t, uint64_t stream, int64_t begin, int64_t end) {
    const fe_window_source *source = &t->model.source;
    const int64_t shift = position_at(&t->order, begin) - begin;
    fe_add_windows(source, stream, begin + shift, end + shift, &t->batch);
    if (!source->order && end % ORDER_RUN == 0 && end + 2 * ORDER_RUN < t->order.n_tokens)
        prefetch_runs(source, &t->order, end);
    return shift;
}

/* A batch is one turn's tokens. */
static void take_steps(trainer *t, const fe_epoch *epoch, int64_t begin, int64_t end) {
    const fe_word2vec *model = &t->model;
    for (int64_t step = begin, stop; step < end; step = stop) {
        stop = min_i64(round_up(step + 1, model->turn), end);
        t->batch.n_rows = t->batch.n_windows = 0;
        const int64_t shift = add_steps(t, epoch->stream, step, stop);
        if (model->loss == FE_NEGATIVE) {
            draw_negatives(&t->targets, model, mix_bits(epoch->stream), step / GROUP_STEPS);
            find_samples(&t->targets, model->negative, &t->batch, shift);
        } else if (model->loss == FE_HIERARCHICAL) {
            find_paths(&t->targets, model->paths, &t->batch);
        } else {
            find_all_words(&t->targets);
        }
        const batch_rate rate = {epoch->rate - epoch->rate_step * (double)shift, epoch->rate_step};
        train_batch(t, rate, epoch->stream);
    }
}

/* The steps are cut into stretches, and a batch has one turn's tokens from each. Each stretch
 * starts at a turn of its own, so that they are not in step with documents of equal length. */
static void take_stretches(trainer *t, const fe_epoch *epoch, int64_t begin, int64_t end) {
    const int64_t length = (end - begin + FE_STRETCHES - 1) / FE_STRETCHES, turn = t->model.turn;
    const uint32_t n_turns = (uint32_t)((length + turn - 1) / turn);
    for (uint32_t done = 0; done < n_turns; done++) {
        t->batch.n_rows = t->batch.n_windows = 0;
        for (int64_t start = begin; start < end; start += length) {
            const uint32_t lead = random_below((uint32_t)mix_bits((uint64_t)start), n_turns);
            const int64_t first = start + (done + lead) % n_turns * turn;
            const int64_t stop = min_i64(min_i64(first + turn, start + length), end);
            const int64_t next_run = min_i64(round_up(first + 1, ORDER_RUN), stop);
            if (first < next_run)
                add_steps(t, epoch->stream, first, next_run);
            if (next_run < stop)
                add_steps(t, epoch->stream, next_run, stop);
        }
        find_centres(&t->targets, &t->batch);
        const double rate =
            epoch->rate + epoch->rate_step * (double)(begin + done * turn * FE_STRETCHES);
        train_batch(t, (batch_rate){rate, 0}, epoch->stream);
    }
}

static fe_status train_word2vec(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                int64_t end, fe_tally *tally) {
    scratch memory = {0};
    trainer t = trainer_new(&memory, model);
    if (!memory.failed) {
        start_order(&t.order, model->source.starts[model->source.documents.count]);
        if (model->loss == FE_IN_BATCH) {
            shuffle_lanes(&t.order, mix_bits(epoch->stream));
            for (int64_t step = begin; step < end; step += FE_SPAN)
                take_stretches(&t, epoch, step, min_i64(step + FE_SPAN, end));
        } else {
            take_steps(&t, epoch, begin, end);
        }
        close_trainer(&t);
    }
    *tally = t.tally;
    return scratch_release(&memory);
}

static fe_status infer_documents(const fe_word2vec *model, const fe_epoch *epoch, int64_t begin,
                                 int64_t end, fe_tally *tally) {
    const fe_documents documents = model->source.documents;
    /* Quicker than malloc, and within any thread's stack. */
    _Alignas(LINE_BYTES) char spare[1 << 13];
    scratch memory = {.spare = spare, .spare_bytes = sizeof spare};
    trainer t = trainer_new(&memory, model);
    t.targets.n_places = min_i64(ORDER_RUN, documents.offsets[end] - documents.offsets[begin]);
    for (int64_t d = begin; !memory.failed && d < end; d++) {
        const int64_t bounds[2] = {0, documents.offsets[d + 1] - documents.offsets[d]};
        t.model.source.documents =
            (fe_documents){documents.tokens + documents.offsets[d], bounds, 1};
        t.model.source.starts = bounds;
        t.inputs.documents.weights.rows = model->documents.rows + d * model->documents.stride;
        start_order(&t.order, bounds[1]);
        fe_epoch own = *epoch;
        own.rate_step /= (double)max_i64(1, bounds[1]);
        take_steps(&t, &own, 0, bounds[1]);
    }
    *tally = t.tally;
    return scratch_release(&memory);
}
