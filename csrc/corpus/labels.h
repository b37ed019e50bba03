/* Takes fastText's labels out of lines: the fields that start with a prefix and go on after it. */
#pragma once

#include "lexicon.h"

typedef struct {
    uint8_t *text;   /* room for the lines */
    uint8_t *labels; /* room for twice the lines, and a byte */
    int64_t text_length, labels_length;
} fe_parted_lines;

/* Writes the lines without their labels, and for each a line of its labels without the prefix.
 * That starts with a space, so it is never empty, and has another after each label. What follows
 * the last line feed counts as a line. The prefix must not be empty, nor hold white space. */
void fe_part_labels(fe_span lines, fe_span prefix, fe_parted_lines *parted);
