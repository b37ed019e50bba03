/* Any bytes go through the parser of text vectors. What it accepts must agree with strtod. */
#include "vectors/text_rows.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size == 0)
        return 0;
    enum { CAPACITY = 8 };
    const int64_t width = 1 + data[0] % 3;
    uint8_t *text = malloc(size);
    memcpy(text, data + 1, size - 1);
    text[size - 1] = '\n';
    float *values = malloc(CAPACITY * width * sizeof *values);
    int64_t bounds[2 * CAPACITY];
    fe_text_rows rows = {values, bounds, width, CAPACITY, 0};

    assert(fe_parse_rows(text, 0, (int64_t)size, &rows) <= (int64_t)size);
    text[size - 1] = '\0';
    for (int64_t row = 0; row < rows.count; row++) {
        char *number = (char *)text + bounds[2 * row + 1];
        for (int64_t column = 0; column < width; column++)
            assert(values[row * width + column] == (float)strtod(number, &number));
    }

    free(text);
    free(values);
    return 0;
}
