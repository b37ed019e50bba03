#include "split.h"

#include "plain_bytes.h"

enum { MOST_EDGES = 2 * FE_LEXICON_BATCH };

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

/* Where words start and stop, by turns. */
typedef struct {
    const uint8_t *places[MOST_EDGES + BLOCK_BYTES + 1];
    int64_t count;
} edges;

/* Notes edges up to `stop`, and returns where it left off. Every place is written and only an edge
 * is kept, because a branch at each word's end would be mispredicted. */
static inline const uint8_t *scan_characters(fe_splitter splitter, const uint8_t *at,
                                             const uint8_t *stop, const uint8_t *end, edges *found,
                                             fe_encoded *encoded) {
    int64_t n_edges = found->count;
    int in_word = n_edges % 2;
    while (at < stop && n_edges < MOST_EDGES) {
        character next = character_at(&splitter, at, end);
        if (UNLIKELY(*at == splitter.terminator))
            encoded->ends[encoded->n_ends++] = encoded->n_ids + (n_edges + 1) / 2;
        if (UNLIKELY(next.role == FE_JOINER))
            next.role = in_word && at + next.length < end &&
                        character_at(&splitter, at + next.length, end).role == FE_LETTER;
        found->places[n_edges] = at;
        n_edges += next.role ^ in_word;
        in_word = next.role;
        at += next.length;
    }
    found->count = n_edges;
    return at;
}

/* Notes the edges among the plain bytes at the start of a block, and counts those bytes. */
static inline int scan_block(const fe_scanner *scanner, const uint8_t *at, const uint8_t *end,
                             edges *found) {
    const plain_bytes plain = plain_bytes_at(scanner, at, end);
    uint64_t changes = plain.letters ^ (plain.letters << 1 | (uint64_t)found->count % 2);
    changes &= plain.count < BLOCK_BYTES ? ((uint64_t)1 << plain.count) - 1 : UINT64_MAX;
    const uint8_t **to = found->places + found->count;
    for (; changes; changes &= changes - 1)
        *to++ = at + __builtin_ctzll(changes);
    found->count = to - found->places;
    return plain.count;
}

int fe_next_words(const fe_scanner *scanner, const uint8_t **start, const uint8_t *end,
                  fe_span *words, fe_encoded *encoded) {
    const uint8_t *at = *start;
    edges found;
    found.count = 0;
    while (at < end && found.count < MOST_EDGES) {
        const int n_plain = scanner->has_runs ? scan_block(scanner, at, end, &found) : 0;
        at += n_plain;
        if (found.count >= MOST_EDGES) {
            at = found.places[MOST_EDGES - 1];
            found.count = MOST_EDGES;
        } else if (n_plain < BLOCK_BYTES) {
            /* Where other bytes are dense, blocks would only cost time. */
            const int64_t n_bytes = n_plain < BLOCK_BYTES / 4 ? 2 * BLOCK_BYTES : 1;
            at = scan_characters(scanner->rules, at, at + min_i64(n_bytes, end - at), end, &found,
                                 encoded);
        }
    }
    found.places[found.count] = end;
    const int n_words = (int)(found.count + 1) / 2;
    for (int i = 0; i < n_words; i++)
        words[i] = (fe_span){found.places[2 * i], found.places[2 * i + 1] - found.places[2 * i]};
    *start = at;
    return n_words;
}

fe_scanner fe_scanner_for(fe_splitter splitter, int64_t n_bytes) {
    fe_scanner scanner = {.rules = splitter, .joiner = 0xFF};
    int n_runs = 0, n_joiners = 0;
    for (int code = 0; splitter.roles && n_bytes >= 4 * BLOCK_BYTES && code < 0x80; code++) {
        if (splitter.roles[code] == FE_JOINER)
            scanner.joiner = (uint8_t)code, n_joiners++;
        if (splitter.roles[code] != FE_LETTER)
            continue;
        n_runs += !code || splitter.roles[code - 1] != FE_LETTER;
        /* Runs that are not needed repeat the last. */
        for (int run = n_runs - 1; run < N_RUNS; run++) {
            if (!code || splitter.roles[code - 1] != FE_LETTER)
                scanner.firsts[run] = (uint8_t)code;
            scanner.spans[run] = (uint8_t)(code - scanner.firsts[run]);
        }
    }
    scanner.has_runs = n_runs > 0 && n_runs <= N_RUNS && n_joiners <= 1;
    return scanner;
}

fe_status fe_encode_text(const fe_splitter *splitter, fe_span text, fe_lexicon *lexicon,
                         fe_encoded *encoded) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    const fe_scanner scanner = fe_scanner_for(*splitter, text.length);
    fe_status status = FE_OK;
    while (at < end && !status) {
        fe_span words[FE_LEXICON_BATCH];
        const int n_words = fe_next_words(&scanner, &at, end, words, encoded);
        status = fe_lexicon_add(lexicon, words, n_words, end, encoded->ids + encoded->n_ids);
        encoded->n_ids += n_words;
    }
    return status;
}
