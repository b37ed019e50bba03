/* An encoded corpus, as the kernels see it. */
#pragma once

#include "../common.h"

typedef struct {
    const int32_t *tokens;
    const int64_t *offsets; /* document d is tokens[offsets[d] .. offsets[d + 1]) */
    int64_t count;
} fe_documents;

/* The document that holds the token at `position`. */
static inline int64_t document_at(const fe_documents *documents, int64_t position) {
    int64_t low = 0, high = documents->count;
    while (high - low > 1) {
        const int64_t middle = low + (high - low) / 2;
        if (documents->offsets[middle] <= position)
            low = middle;
        else
            high = middle;
    }
    return low;
}
