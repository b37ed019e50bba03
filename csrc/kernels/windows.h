/* Turns a stretch of the corpus into training examples: a centre word and the words around it. */
#pragma once

#include "../corpus/documents.h"
#include "../random.h"

/* What becomes of one word of the corpus's vocabulary. */
typedef struct {
    uint32_t keep; /* out of 2^31: how often a token survives subsampling; 0 for a dropped word */
    int32_t row;   /* in the model's matrices */
} fe_word_use;

typedef struct {
    /* The offsets are those of the documents in the order of their visit, and so are positions. */
    fe_documents documents;
    const int64_t *order;    /* which document is visited when; NULL for the corpus's own order */
    const int64_t *starts;   /* the corpus's own offsets */
    const fe_word_use *uses; /* by corpus id */
    int32_t window;          /* the largest radius */
    bool fixed;              /* then it is every window's radius */
    bool keep_lone;          /* whether a word with no neighbour gets a window */
} fe_window_source;

typedef struct {
    int64_t position, document;
    uint32_t draw;  /* decides the radius */
    int32_t centre; /* an index into the batch's rows, as are the window's bounds */
    int32_t begin, end;
} fe_window;

static inline int32_t context_size(fe_window window) { return window.end - window.begin - 1; }

typedef struct {
    int32_t *rows;      /* of the kept tokens; each stretch needs room for both its margins too */
    fe_window *windows; /* room for every position */
    int32_t n_rows, n_windows;
} fe_window_batch;

/* Adds the windows centred on the positions begin..end-1. Windows reach past those bounds as far
 * as the document goes, so cutting the corpus anywhere loses no pair. */
void fe_add_windows(const fe_window_source *source, uint64_t stream, int64_t begin, int64_t end,
                    fe_window_batch *batch);
