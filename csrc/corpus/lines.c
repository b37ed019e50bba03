#include "lines.h"

int64_t fe_count_byte(fe_span text, uint8_t byte) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    int64_t count = 0;
    for (; (at = memchr(at, byte, (size_t)(end - at))); at++)
        count++;
    return count;
}

int64_t fe_with_line_feeds(fe_span text, uint8_t *copy) {
    const uint8_t *at = text.bytes, *end = at + text.length;
    uint8_t *to = copy;
    for (const uint8_t *stop; (stop = memchr(at, '\r', (size_t)(end - at))); at = stop + 1) {
        memcpy(to, at, (size_t)(stop - at));
        to += stop - at;
        if (stop + 1 == end || stop[1] != '\n')
            *to++ = '\n';
    }
    memcpy(to, at, (size_t)(end - at));
    return to - copy + (end - at);
}
