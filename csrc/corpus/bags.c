#include "bags.h"

#include "../scratch.h"

enum { FEW_ENTRIES = 32, DIGIT_BITS = 8, N_DIGITS = 1 << DIGIT_BITS };
enum { SPARE_BYTES = 4096 }; /* on the stack, and enough for a short text */

typedef struct {
    int32_t word;
    double amount;
} entry;

static entry *insertion_sort(entry *entries, int64_t count) {
    for (int64_t i = 1; i < count; i++) {
        const entry moved = entries[i];
        int64_t place = i;
        for (; place > 0 && entries[place - 1].word > moved.word; place--)
            entries[place] = entries[place - 1];
        entries[place] = moved;
    }
    return entries;
}

/* Returns whichever of the two arrays holds the result. */
static entry *radix_sort(entry *entries, entry *spare, int64_t count, int64_t highest_word) {
    for (int shift = 0; highest_word >> shift; shift += DIGIT_BITS) {
        int64_t places[N_DIGITS + 1] = {0};
        for (int64_t i = 0; i < count; i++)
            places[1 + (entries[i].word >> shift & (N_DIGITS - 1))]++;
        for (int digit = 1; digit < N_DIGITS; digit++)
            places[digit] += places[digit - 1];
        for (int64_t i = 0; i < count; i++)
            spare[places[entries[i].word >> shift & (N_DIGITS - 1)]++] = entries[i];
        entry *const sorted = spare;
        spare = entries;
        entries = sorted;
    }
    return entries;
}

/* Adds sorted entries to the bags from `size` on, each word once. Returns the new size. */
static int64_t add_distinct(const entry *entries, int64_t count, fe_word_bags bags, int64_t size) {
    for (int64_t i = 0; i < count; size++) {
        bags.words[size] = entries[i].word;
        bags.amounts[size] = 0;
        for (; i < count && entries[i].word == bags.words[size]; i++)
            bags.amounts[size] += entries[i].amount;
    }
    return size;
}

fe_status fe_fill_bags(fe_documents documents, const int64_t *rows, const double *weights,
                       fe_word_bags bags) {
    int64_t longest = 0;
    for (int64_t d = 0; d < documents.count; d++)
        longest = max_i64(longest, documents.offsets[d + 1] - documents.offsets[d]);
    _Alignas(LINE_BYTES) char spare[SPARE_BYTES];
    scratch memory = {.spare = spare, .spare_bytes = sizeof spare};
    entry *const entries = scratch_zeros(&memory, 2 * longest, sizeof *entries);
    bags.offsets[0] = 0;
    for (int64_t d = 0; !memory.failed && d < documents.count; d++) {
        int64_t count = 0, highest_word = 0;
        for (int64_t i = documents.offsets[d]; i < documents.offsets[d + 1]; i++) {
            const int64_t word = rows ? rows[documents.tokens[i]] : documents.tokens[i];
            entries[count] = (entry){(int32_t)word, weights ? weights[i] : 1};
            count += word >= 0;
            highest_word = max_i64(highest_word, word);
        }
        const entry *sorted = count <= FEW_ENTRIES
                                  ? insertion_sort(entries, count)
                                  : radix_sort(entries, entries + longest, count, highest_word);
        bags.offsets[d + 1] = add_distinct(sorted, count, bags, bags.offsets[d]);
    }
    return scratch_release(&memory);
}

static void share_out(fe_word_bags bags, int64_t bag, fe_weighting weighting, fe_means means) {
    double length = 0, total = 0;
    for (int64_t i = bags.offsets[bag]; i < bags.offsets[bag + 1]; i++) {
        length += bags.amounts[i];
        if (weighting.factors)
            bags.amounts[i] *= weighting.factors[min_i64(bags.words[i], weighting.last_word)];
        total += bags.amounts[i];
    }
    for (int64_t i = bags.offsets[bag]; i < bags.offsets[bag + 1]; i++) {
        means.words[i] = bags.words[i];
        means.shares[i] = (float)(bags.amounts[i] / (weighting.is_by_length ? length : total));
    }
}

fe_status fe_fill_means(fe_documents documents, const int64_t *rows, const double *weights,
                        fe_weighting weighting, fe_means means) {
    const int64_t n_tokens = documents.offsets[documents.count] - documents.offsets[0];
    _Alignas(LINE_BYTES) char spare[SPARE_BYTES];
    scratch memory = {.spare = spare, .spare_bytes = sizeof spare};
    fe_word_bags bags = {.offsets = means.offsets};
    bags.words = scratch_zeros(&memory, n_tokens, sizeof *bags.words);
    bags.amounts = scratch_zeros(&memory, n_tokens, sizeof *bags.amounts);
    memory.failed = memory.failed || fe_fill_bags(documents, rows, weights, bags) != FE_OK;
    for (int64_t d = 0; !memory.failed && d < documents.count; d++)
        share_out(bags, d, weighting, means);
    return scratch_release(&memory);
}
