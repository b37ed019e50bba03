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

static inline int32_t alias_column(fe_alias_table table, uint64_t bits) {
    return (int32_t)((__uint128_t)bits * (uint64_t)table.size >> 64);
}

/* Of the draw times the size, the whole part picks the column and the fraction picks within it. */
static inline int32_t alias_draw(fe_alias_table table, uint64_t bits) {
    const int32_t index = alias_column(table, bits);
    const uint32_t fraction = (uint32_t)(bits * (uint64_t)table.size >> 32);
    const fe_alias_column column = table.columns[index];
    const int32_t stays = -(int32_t)(fraction < column.threshold);
    return (index & stays) | (column.alias & ~stays); /* a branch here would be a coin toss */
}
