#include "lexicon.h"

#include "../random.h"
#include "../system.h"

enum { INLINE_BYTES = 11, FIRST_SLOTS = 1024, MOST_HEAP_SLOTS = 4096 };

static const uint8_t *end_of_spellings(const fe_lexicon *lexicon) {
    return lexicon->spellings + lexicon->offsets[lexicon->size];
}

/* The slot that the word would fill. Loading too much and masking needs no branch on the length. */
static inline fe_lexicon_slot key_of(fe_span word, const uint8_t *end) {
    static const uint8_t masks[2 * sizeof(fe_lexicon_slot)] = {255, 255, 255, 255, 255, 255,
                                                               255, 255, 255, 255, 255};
    const int64_t length = min_i64(word.length, INLINE_BYTES);
    fe_lexicon_slot key, mask;
    uint8_t padded[sizeof key];
    const uint8_t *bytes = word.bytes;
    if (UNLIKELY(end - bytes < (int64_t)sizeof key))
        bytes = memcpy(memset(padded, 0, sizeof padded), bytes, (size_t)length);
    memcpy(&key, bytes, sizeof key);
    memcpy(&mask, masks + INLINE_BYTES - length, sizeof mask);
    const uint32_t length_byte = (uint32_t)min_i64(word.length, 255) << 24;
    return (fe_lexicon_slot){key.front & mask.front, (key.back & mask.back) | length_byte, 0};
}

static inline uint64_t hash_of(fe_span word, fe_lexicon_slot key) {
    /* One wide product mixes as well as three narrow ones. */
    const __uint128_t product =
        (__uint128_t)(key.front ^ 0xbf58476d1ce4e5b9u) * (key.back ^ 0x9e3779b97f4a7c15u);
    uint64_t hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    for (int64_t done = INLINE_BYTES; UNLIKELY(done < word.length); done += sizeof hash) {
        uint64_t part;
        memcpy(&part, word.bytes + min_i64(done, word.length - sizeof part), sizeof part);
        hash = mix_bits(hash ^ part);
    }
    return hash;
}

static bool are_equal(fe_span a, fe_span b) {
    return a.length == b.length && !memcmp(a.bytes, b.bytes, (size_t)a.length);
}

/* The word's slot, or the free slot where it belongs. */
static inline fe_lexicon_slot *find_slot(const fe_lexicon *lexicon, fe_span word,
                                         fe_lexicon_slot key, uint64_t hash) {
    for (;; hash++) {
        fe_lexicon_slot *slot = &lexicon->slots[hash & (uint64_t)(lexicon->n_slots - 1)];
        if (!slot->number)
            return slot;
        if (slot->front == key.front && slot->back == key.back &&
            (word.length <= INLINE_BYTES ||
             are_equal(spelling_of(lexicon, slot->number - 1), word)))
            return slot;
    }
}

/* Slots, offsets and counts share one mapping. Unlike malloc, it gives its pages back when the
 * corpus has been read, and they would otherwise add to the peak during training. */
static size_t table_bytes(int64_t n_slots) {
    return (size_t)n_slots * sizeof(fe_lexicon_slot) + (size_t)(n_slots + 1) * sizeof(int64_t);
}

/* A small table is on the heap, since mapping it would take longer than reading a short text. */
static void *new_table(int64_t n_slots) {
    const size_t bytes = table_bytes(n_slots);
    return n_slots <= MOST_HEAP_SLOTS ? malloc(bytes) : fe_allocate_pages(bytes);
}

static void free_table(const fe_lexicon *lexicon) {
    if (lexicon->n_slots <= MOST_HEAP_SLOTS)
        free(lexicon->slots);
    else
        fe_free_pages(lexicon->slots, table_bytes(lexicon->n_slots));
}

static fe_status double_slots(fe_lexicon *lexicon) {
    const fe_lexicon old = *lexicon;
    const int64_t n_slots = max_i64(FIRST_SLOTS, 2 * old.n_slots);
    void *table = new_table(n_slots);
    if (!table)
        return FE_NO_MEMORY;
    /* A new page that is first read and then written faults twice, and interrupts other threads. */
    memset(table, 0, (size_t)n_slots * sizeof(fe_lexicon_slot));
    lexicon->n_slots = n_slots;
    lexicon->slots = table;
    lexicon->counts = (int64_t *)(lexicon->slots + n_slots);
    lexicon->offsets = lexicon->counts + n_slots / 2;
    lexicon->offsets[0] = 0;
    for (int64_t id = 0; id < old.size; id++) {
        lexicon->counts[id] = old.counts[id];
        lexicon->offsets[id + 1] = old.offsets[id + 1];
        const fe_span word = spelling_of(&old, id);
        fe_lexicon_slot key = key_of(word, end_of_spellings(&old));
        key.number = (uint32_t)id + 1;
        *find_slot(lexicon, word, key, hash_of(word, key)) = key;
    }
    free_table(&old);
    return FE_OK;
}

static fe_status insert(fe_lexicon *lexicon, fe_lexicon_slot *slot, fe_span word,
                        fe_lexicon_slot key) {
    if (lexicon->size == INT32_MAX)
        return FE_TOO_MANY_WORDS;
    const int64_t start = lexicon->offsets[lexicon->size], end = start + word.length;
    if (end >= lexicon->spellings_capacity) {
        uint8_t *spellings = realloc(lexicon->spellings, (size_t)(2 * end + 1));
        if (!spellings)
            return FE_NO_MEMORY;
        lexicon->spellings = spellings;
        lexicon->spellings_capacity = 2 * end + 1;
    }
    memcpy(lexicon->spellings + start, word.bytes, (size_t)word.length);
    lexicon->counts[lexicon->size] = 0;
    lexicon->offsets[++lexicon->size] = end;
    *slot = (fe_lexicon_slot){key.front, key.back, (uint32_t)lexicon->size};
    return FE_OK;
}

SPECIALISED void prefetch_slots(const fe_lexicon *lexicon, const fe_span *words, int n_words,
                                const uint8_t *end, fe_lexicon_slot *keys, uint64_t *hashes) {
    const fe_lexicon_slot *slots = lexicon->slots;
    const uint64_t mask = (uint64_t)lexicon->n_slots - 1;
    for (int i = 0; i < n_words; i++) {
        const fe_span word = words[i];
        const fe_lexicon_slot key = key_of(word, end);
        keys[i] = key;
        __builtin_prefetch(&slots[(hashes[i] = hash_of(word, key)) & mask]);
    }
}

void fe_lexicon_find(const fe_lexicon *lexicon, const fe_span *words, int n_words,
                     const uint8_t *end, int32_t *ids) {
    if (!lexicon->slots) {
        memset(ids, -1, (size_t)n_words * sizeof *ids);
        return;
    }
    fe_lexicon_slot keys[FE_LEXICON_BATCH];
    uint64_t hashes[FE_LEXICON_BATCH];
    prefetch_slots(lexicon, words, n_words, end, keys, hashes);
    const fe_lexicon own = *lexicon; /* which writing the ids cannot change */
    for (int i = 0; i < n_words; i++)
        ids[i] = (int32_t)(find_slot(&own, words[i], keys[i], hashes[i])->number - 1);
}

fe_status fe_lexicon_add(fe_lexicon *lexicon, const fe_span *words, int n_words, const uint8_t *end,
                         int32_t *ids) {
    fe_status status;
    if (2 * (lexicon->size + n_words) > lexicon->n_slots && (status = double_slots(lexicon)))
        return status;
    fe_lexicon_slot keys[FE_LEXICON_BATCH];
    uint64_t hashes[FE_LEXICON_BATCH];
    prefetch_slots(lexicon, words, n_words, end, keys, hashes);
    for (int i = 0; i < n_words; i++) {
        fe_lexicon_slot *slot = find_slot(lexicon, words[i], keys[i], hashes[i]);
        if (UNLIKELY(!slot->number) && (status = insert(lexicon, slot, words[i], keys[i])))
            return status;
        ids[i] = (int32_t)(slot->number - 1);
    }
    for (int i = 0; i < n_words; i++)
        lexicon->counts[ids[i]]++;
    return FE_OK;
}

fe_status fe_lexicon_add_packed(fe_lexicon *lexicon, const uint8_t *text, const int64_t *offsets,
                                int64_t n_words, int32_t *ids) {
    fe_status status = FE_OK;
    for (int64_t done = 0; done < n_words && !status; done += FE_LEXICON_BATCH) {
        fe_span words[FE_LEXICON_BATCH];
        const int64_t *starts = offsets + done;
        const int size = (int)min_i64(FE_LEXICON_BATCH, n_words - done);
        for (int i = 0; i < size; i++)
            words[i] = (fe_span){text + starts[i], starts[i + 1] - starts[i]};
        status = fe_lexicon_add(lexicon, words, size, text + offsets[n_words], ids + done);
    }
    return status;
}

fe_status fe_lexicon_add_integers(fe_lexicon *lexicon, const int64_t *values, int64_t n_values,
                                  int32_t *ids) {
    const uint8_t *end = (const uint8_t *)(values + n_values);
    fe_status status = FE_OK;
    for (int64_t done = 0; done < n_values && !status; done += FE_LEXICON_BATCH) {
        fe_span words[FE_LEXICON_BATCH];
        const int n_words = (int)min_i64(FE_LEXICON_BATCH, n_values - done);
        for (int i = 0; i < n_words; i++)
            words[i] = (fe_span){(const uint8_t *)&values[done + i], sizeof *values};
        status = fe_lexicon_add(lexicon, words, n_words, end, ids + done);
    }
    return status;
}

void fe_lexicon_hash(const fe_lexicon *lexicon, int64_t begin, uint8_t *hashes) {
    for (int64_t id = begin; id < lexicon->size; id++) {
        const fe_span word = spelling_of(lexicon, id);
        *hashes++ = (uint8_t)(hash_of(word, key_of(word, end_of_spellings(lexicon))) >> 56);
    }
}

fe_status fe_lexicon_merge(fe_lexicon *lexicon, const fe_word_run *run, const int64_t *places,
                           int64_t n_places, int32_t *ids, int64_t *first_places) {
    for (const int64_t *end = places + n_places; places < end;) {
        while (*places >= run->stop)
            run++;
        const int64_t shift = run->first_id - run->start;
        fe_span words[FE_LEXICON_BATCH];
        int n_words = 0;
        const int64_t room = min_i64(FE_LEXICON_BATCH, end - places);
        for (; n_words < room && places[n_words] < run->stop; n_words++)
            words[n_words] = spelling_of(run->lexicon, places[n_words] + shift);
        const int64_t known = lexicon->size;
        const fe_status status =
            fe_lexicon_add(lexicon, words, n_words, end_of_spellings(run->lexicon), ids);
        if (status)
            return status;
        for (int i = 0; i < n_words; i++, ids++, places++) {
            lexicon->counts[*ids] += run->lexicon->counts[*places + shift] - 1; /* one is counted */
            if (*ids >= known)
                *first_places++ = *places;
        }
    }
    return FE_OK;
}

void fe_renumber(int32_t *ids, int64_t n_ids, const int32_t *new_ids) {
    for (int64_t i = 0; i < n_ids; i++)
        ids[i] = new_ids[ids[i]];
}

void fe_lexicon_free(fe_lexicon *lexicon) {
    free(lexicon->spellings);
    free_table(lexicon);
    *lexicon = (fe_lexicon){0};
}
