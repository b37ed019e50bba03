/* Splits UTF-8 text into documents and tokens, and encodes the tokens. */
#pragma once

#include "lexicon.h"

/* What a character is to a tokenizer. A joiner belongs to a word only between two letters. */
enum { FE_SEPARATOR = false, FE_LETTER = true, FE_JOINER };

typedef struct {
    const uint8_t *roles; /* by code point; it covers at least ASCII */
    int64_t n_roles;      /* code points from here on are letters */
    uint8_t terminator;   /* ends a document: a separator, or 0xFF, which UTF-8 never holds */
} fe_splitter;

typedef struct {
    int32_t *ids;  /* room for one in every two bytes, rounded up */
    int64_t *ends; /* at each terminator, the number of tokens before it */
    int64_t n_ids, n_ends;
} fe_encoded;

/* A splitter, with what it needs to take plain text 64 bytes at a time. */
typedef struct {
    fe_splitter rules;
    bool has_runs;
    uint8_t firsts[3], spans[3]; /* each run of ASCII letters, from first to first + span */
    uint8_t joiner;              /* the one in ASCII, or else 0xFF */
} fe_scanner;

/* For a text of this many bytes. A short one is not worth the preparation. */
fe_scanner fe_scanner_for(fe_splitter splitter, int64_t n_bytes);

/* Finds up to FE_LEXICON_BATCH words, counts them, and moves `at` past them. Terminators are noted
 * in `encoded`, which may be NULL if there are none. */
int fe_next_words(const fe_scanner *scanner, const uint8_t **at, const uint8_t *end, fe_span *words,
                  fe_encoded *encoded);

fe_status fe_encode_text(const fe_splitter *splitter, fe_span text, fe_lexicon *lexicon,
                         fe_encoded *encoded);
