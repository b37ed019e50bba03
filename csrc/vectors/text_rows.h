/* Reads the plain lines of a text file of vectors: a key without blanks, and then its numbers. */
#pragma once

#include "../common.h"

typedef struct {
    float *values;       /* `width` for each row */
    int64_t *key_bounds; /* for each row, where its key starts and ends in the text */
    int64_t width, capacity, count;
} fe_text_rows;

/* Appends the lines from `start` on, each ended by a line feed, and returns where it stopped: at
 * `length`, when `rows` is full, or before a line that is in any way unusual. The caller reads that
 * one by slower means. Numbers equal the nearest double rounded to a float, in every locale. */
int64_t fe_parse_rows(const uint8_t *text, int64_t start, int64_t length, fe_text_rows *rows);
