/* Walker's alias method: a draw from any discrete distribution for one memory access. */
#pragma once

#include "../random.h"

typedef struct {
    uint32_t threshold; /* out of 2^32: how often a draw that lands here stays here */
    int32_t alias;      /* where it goes otherwise */
} fe_alias_column;

typedef struct {
    const fe_alias_column *columns;
    int64_t size;
} fe_alias_table;

/* `shares` are the weights scaled to a mean of one; they are overwritten. */
fe_status fe_alias_build(double *shares, int64_t size, fe_alias_column *columns);

void fe_alias_sample(fe_alias_table table, uint64_t stream, int64_t *draws, int64_t n_draws);

/* The product's whole part picks the column, and its fraction picks within the column. */
static inline int32_t alias_draw(fe_alias_table table, uint64_t bits) {
    const __uint128_t scaled = (__uint128_t)bits * (uint64_t)table.size;
    const int32_t index = (int32_t)(scaled >> 64);
    const fe_alias_column column = table.columns[index];
    const int32_t stays = -(int32_t)((uint32_t)(scaled >> 32) < column.threshold);
    return (index & stays) | (column.alias & ~stays); /* a branch here would be a coin toss */
}
