#include "ascii.h"

enum { STEP = 8, LONG_STEP = 32 };

int64_t fe_abridge_ascii(fe_span text, uint8_t *copy) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    uint8_t *to = copy;
    while (end - at >= STEP) {
        if (is_ascii_from(' ', at, STEP)) {
            *to++ = *at;
            while (end - at >= LONG_STEP && is_ascii_from(' ', at, LONG_STEP))
                at += LONG_STEP;
            while (end - at >= STEP && is_ascii_from(' ', at, STEP))
                at += STEP;
        } else {
            memcpy(to, at, STEP);
            to += STEP, at += STEP;
        }
    }
    memcpy(to, at, (size_t)(end - at));
    return to - copy + (end - at);
}
