/* Any bytes, valid UTF-8 or not, go through the splitter and the lexicon. */
#include "corpus/split.h"
#include "corpus/lines.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    uint8_t roles[0x300];
    for (size_t code = 0; code < sizeof roles; code++)
        roles[code] = code <= ' ' || code == 0xA0 ? FE_SEPARATOR : FE_LETTER;
    roles['\''] = data[0] & 1 ? FE_JOINER : FE_LETTER;
    const fe_splitter splitter = {roles, sizeof roles, data[0] & 2 ? '\n' : 0xFF};
    const fe_span text = {data + 1, (int64_t)size - 1};

    const int64_t n_ends = fe_count_byte(text, splitter.terminator);
    fe_encoded encoded = {malloc(size / 2 * sizeof(int32_t)), malloc(n_ends * sizeof(int64_t))};
    fe_lexicon lexicon = {0};
    assert(fe_encode_text(&splitter, text, &lexicon, &encoded) == FE_OK);
    int64_t counted = 0;
    for (int64_t word = 0; word < lexicon.size; word++)
        counted += lexicon.counts[word];
    assert(counted == encoded.n_ids && n_ends == encoded.n_ends);

    fe_lexicon_free(&lexicon);
    free(encoded.ids);
    free(encoded.ends);
    return 0;
}
