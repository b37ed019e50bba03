/* Any bytes are parted into text and labels, in buffers of just the promised size. */
#include "corpus/labels.h"
#include "corpus/lines.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    const fe_span prefix = {(const uint8_t *)"__l", 1 + data[0] % 3};
    const fe_span lines = {data + 1, (int64_t)size - 1};
    fe_parted_lines parted = {malloc(size - 1), malloc(2 * size - 1), 0, 0};
    fe_part_labels(lines, prefix, &parted);
    const int64_t n_lines = fe_count_byte(lines, '\n');
    assert(fe_count_byte((fe_span){parted.text, parted.text_length}, '\n') == n_lines);
    assert(fe_count_byte((fe_span){parted.labels, parted.labels_length}, '\n') == n_lines);
    free(parted.text);
    free(parted.labels);
    return 0;
}
