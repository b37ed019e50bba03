#include "split.h"

typedef struct {
    int role, length;
} character;

/* Bytes that are not UTF-8 get some role, but never hide a terminator or read past `end`. */
static inline character character_at(const fe_splitter *splitter, const uint8_t *at,
                                     const uint8_t *end) {
    if (LIKELY(*at < 0x80))
        return (character){splitter->roles[*at], 1};
    const int length = *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    if (*at < 0xC0 || *at == 0xFF || length > end - at)
        return (character){FE_SEPARATOR, 1};
    int64_t code = *at & (0x7F >> length);
    for (int i = 1; i < length; i++) {
        if (UNLIKELY((at[i] & 0xC0) != 0x80))
            return (character){FE_SEPARATOR, 1};
        code = code << 6 | (at[i] & 0x3F);
    }
    return (character){code < splitter->n_roles ? splitter->roles[code] : FE_LETTER, length};
}

/* Notes where up to a batch of words start and stop, and returns where it left off. Every place is
 * written and only an edge is kept, because a branch at each word's end would be mispredicted. */
static const uint8_t *find_edges(const fe_splitter *rules, const uint8_t *at, const uint8_t *end,
                                 const uint8_t **edges, int *n_words, fe_encoded *encoded) {
    const fe_splitter splitter = *rules;
    int64_t n_edges = 0;
    int in_word = 0;
    while (at < end && n_edges < 2 * FE_LEXICON_BATCH) {
        character next = character_at(&splitter, at, end);
        if (UNLIKELY(*at == splitter.terminator))
            encoded->ends[encoded->n_ends++] = encoded->n_ids + (n_edges + 1) / 2;
        if (UNLIKELY(next.role == FE_JOINER))
            next.role = in_word && at + next.length < end &&
                        character_at(&splitter, at + next.length, end).role == FE_LETTER;
        edges[n_edges] = at;
        n_edges += next.role ^ in_word;
        in_word = next.role;
        at += next.length;
    }
    edges[n_edges] = end;
    *n_words = (int)(n_edges + 1) / 2;
    return at;
}

int fe_next_words(const fe_splitter *splitter, const uint8_t **at, const uint8_t *end,
                  fe_span *words, fe_encoded *encoded) {
    const uint8_t *edges[2 * FE_LEXICON_BATCH + 1];
    int n_words;
    *at = find_edges(splitter, *at, end, edges, &n_words, encoded);
    for (int i = 0; i < n_words; i++)
        words[i] = (fe_span){edges[2 * i], edges[2 * i + 1] - edges[2 * i]};
    return n_words;
}

fe_status fe_encode_text(const fe_splitter *splitter, fe_span text, fe_lexicon *lexicon,
                         fe_encoded *encoded) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    fe_status status = FE_OK;
    while (at < end && !status) {
        fe_span words[FE_LEXICON_BATCH];
        const int n_words = fe_next_words(splitter, &at, end, words, encoded);
        status = fe_lexicon_add(lexicon, words, n_words, end, encoded->ids + encoded->n_ids);
        encoded->n_ids += n_words;
    }
    return status;
}
