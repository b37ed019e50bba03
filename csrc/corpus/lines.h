/* Counts and translates the ends of lines. */
#pragma once

#include "lexicon.h"

int64_t fe_count_byte(fe_span text, uint8_t byte);

/* Copies the text with a line feed for each CRLF and CR, and returns the copy's length. */
int64_t fe_with_line_feeds(fe_span text, uint8_t *copy);
