/* Passes over the ASCII in UTF-8 text, so that Python's codec and Unicode tables get the rest. */
#pragma once

#include "lexicon.h"

/* Whether these bytes are all ASCII, and none is below `least`, which would borrow a high bit. */
SPECIALISED bool is_ascii_from(uint8_t least, const uint8_t *at, size_t length) {
    const uint64_t each_byte = 0x0101010101010101;
    uint64_t seen = 0;
    for (size_t done = 0; done < length; done += sizeof seen) {
        uint64_t bytes;
        memcpy(&bytes, at + done, sizeof bytes);
        seen |= bytes | (bytes - least * each_byte);
    }
    return !(seen & 0x80 * each_byte);
}

static inline const uint8_t *skip_ascii(const uint8_t *at, const uint8_t *end) {
    enum { STEP = 16 };
    while (end - at >= STEP && is_ascii_from(0, at, STEP))
        at += STEP;
    while (at < end && *at < 0x80)
        at++;
    return at;
}

/* Copies the text with stretches of ASCII cut down to one byte, and returns the copy's length. It
 * is valid UTF-8 exactly if the text is, also as a piece of a stream, and keeps every line end. */
int64_t fe_abridge_ascii(fe_span text, uint8_t *copy);
