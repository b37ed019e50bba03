#include "labels.h"

/* White space as fastText knows it. */
static inline bool is_blank(uint8_t byte) {
    return byte <= ' ' && (byte == ' ' || byte == '\0' || (byte >= '\t' && byte <= '\r'));
}

/* The first label from `at` on, or `end`. A field starts at `at`. */
static inline const uint8_t *next_label(const uint8_t *at, const uint8_t *end, fe_span prefix) {
    const uint8_t *start = at;
    for (; end - at > prefix.length; at++) {
        if (!(at = memchr(at, prefix.bytes[0], (size_t)(end - at - prefix.length))))
            break;
        if ((at == start || is_blank(at[-1])) && !is_blank(at[prefix.length]) &&
            !memcmp(at, prefix.bytes, (size_t)prefix.length))
            return at;
    }
    return end;
}

void fe_part_labels(fe_span lines, fe_span prefix, fe_parted_lines *parted) {
    const uint8_t *at = lines.bytes, *end = at + lines.length;
    uint8_t *text = parted->text, *labels = parted->labels;
    *labels++ = ' ';
    while (at < end) {
        const uint8_t *label = next_label(at, end, prefix);
        memcpy(text, at, (size_t)(label - at));
        text += label - at;
        for (; at < label && (at = memchr(at, '\n', (size_t)(label - at))); at++) {
            *labels++ = '\n';
            *labels++ = ' ';
        }
        if (label == end)
            break;
        for (at = label + prefix.length; at < end && !is_blank(*at); at++)
            *labels++ = *at;
        *labels++ = ' ';
        /* A label takes the space after it along, or at the end of a line the space before it. */
        while (at < end && *at != '\n' && is_blank(*at))
            at++;
        if (at < end && *at == '\n')
            while (text > parted->text && text[-1] != '\n' && is_blank(text[-1]))
                text--;
    }
    parted->text_length = text - parted->text;
    parted->labels_length = labels - parted->labels;
}
