/* A call's working memory: allocated piece by piece, checked once, and released together. */
#pragma once

#include "system.h"

/* Starts as all zeros, or with spare lines on the stack for a call that must be very short. */
typedef struct {
    void *newest; /* each piece starts with a line that points to the piece before */
    bool failed;
    char *spare;
    size_t spare_bytes;
} scratch;

/* Whole cache lines of zeros, so that no two threads share one. NULL, and `failed`, if none. */
static inline void *scratch_zeros(scratch *memory, int64_t count, size_t size) {
    const size_t bytes = (size_t)round_up(count * (int64_t)size, LINE_BYTES);
    if (memory->spare && bytes <= memory->spare_bytes) {
        memory->spare_bytes -= bytes;
        return memset(memory->spare + memory->spare_bytes, 0, bytes);
    }
    char *piece = fe_allocate_lines(LINE_BYTES + bytes);
    if (!piece) {
        memory->failed = true;
        return NULL;
    }
    memcpy(piece, &memory->newest, sizeof memory->newest);
    memory->newest = piece;
    return memset(piece + LINE_BYTES, 0, bytes);
}

static inline fe_status scratch_release(scratch *memory) {
    while (memory->newest) {
        void *piece = memory->newest;
        memcpy(&memory->newest, piece, sizeof memory->newest);
        fe_free_lines(piece);
    }
    return memory->failed ? FE_NO_MEMORY : FE_OK;
}
