/* Any bytes, valid UTF-8 or not, go through the splitter and the lexicon. */
#include "corpus/split.h"
#include "corpus/lines.h"

#include <assert.h>

/* Both ways find the same words and terminators. */
static void compare_blocks_with_characters(fe_splitter splitter, fe_span text) {
    const size_t room = (size_t)text.length + 1;
    fe_span *words[2];
    fe_encoded found[2];
    for (int by_blocks = 0; by_blocks < 2; by_blocks++) {
        const fe_scanner scanner = fe_scanner_for(splitter, by_blocks ? INT64_MAX : 0);
        assert(scanner.has_runs == by_blocks);
        fe_span *to = words[by_blocks] = malloc(room * sizeof *to);
        fe_encoded *own = &found[by_blocks];
        *own = (fe_encoded){.ends = malloc(room * sizeof *own->ends)};
        for (const uint8_t *at = text.bytes, *end = at + text.length; at < end;)
            own->n_ids += fe_next_words(&scanner, &at, end, to + own->n_ids, own);
    }
    assert(found[0].n_ids == found[1].n_ids && found[0].n_ends == found[1].n_ends);
    assert(!memcmp(words[0], words[1], (size_t)found[0].n_ids * sizeof(fe_span)));
    assert(!memcmp(found[0].ends, found[1].ends, (size_t)found[0].n_ends * sizeof(int64_t)));
    for (int way = 0; way < 2; way++)
        free(words[way]), free(found[way].ends);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    uint8_t roles[0x300];
    for (size_t code = 0; code < sizeof roles; code++)
        roles[code] = code <= ' ' || code == 0xA0 ? FE_SEPARATOR : FE_LETTER;
    roles['\''] = data[0] & 1 ? FE_JOINER : FE_LETTER;
    const int64_t n_roles = data[0] & 4 ? 0x80 : sizeof roles;
    const fe_splitter splitter = {roles, n_roles, data[0] & 2 ? '\n' : 0xFF};
    const fe_span text = {data + 1, (int64_t)size - 1};
    if (n_roles > 0x80) /* or else blocks take the bytes of broken characters for letters */
        compare_blocks_with_characters(splitter, text);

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
