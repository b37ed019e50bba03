/* Finds a key's position in a vocabulary. The keys stay where they are, so a table of a million
 * takes 8 MB and a few milliseconds. Once it is filled, any number of threads may read it. */
#pragma once

#include "../common.h"

typedef struct {
    /* Key i is text[starts[i] .. stops[i]). Without `stops` it is the integer starts[i]. */
    const uint8_t *text;
    const int64_t *starts, *stops;
    /* Open addressing. Zero, or the position plus one, and in any bits that are left, the hash. */
    uint32_t *slots;
    int64_t n_slots; /* a power of two up to 2^32, and more than the keys */
} fe_key_table;

void fe_key_table_add(fe_key_table table, int64_t first, int64_t stop);

/* The position, or -1. An integer is given as its eight bytes. */
int64_t fe_key_table_find(const fe_key_table *table, const uint8_t *key, int64_t length);
