/* Reads the rows of matrix.h. A row that ends within a vector is finished with one that overlaps
 * the one before, so nothing is read past it. */
#pragma once

#include "../simd/vector.h"
#include "matrix.h"

/* Calls `operation(matrix, ...)` with a constant type. */
#define FOR_TYPE(operation, matrix, ...)                                                           \
    switch ((matrix).type) {                                                                       \
    case FE_INT8:                                                                                  \
        operation((fe_matrix){(matrix).values, FE_INT8, (matrix).width}, __VA_ARGS__);             \
        break;                                                                                     \
    case FE_FLOAT16:                                                                               \
        operation((fe_matrix){(matrix).values, FE_FLOAT16, (matrix).width}, __VA_ARGS__);          \
        break;                                                                                     \
    case FE_FLOAT32:                                                                               \
        operation((fe_matrix){(matrix).values, FE_FLOAT32, (matrix).width}, __VA_ARGS__);          \
    }

SPECIALISED const char *stored_row(fe_matrix matrix, int64_t row) {
    return matrix.values + row * matrix.width * matrix.type;
}

SPECIALISED vec load_stored(fe_number type, const char *row, int64_t column) {
    if (type == FE_INT8)
        return vec_load_bytes((const int8_t *)row + column);
    if (type == FE_FLOAT16)
        return vec_load_halves((const uint16_t *)row + column);
    return vec_load((const float *)row + column);
}

/* A whole row that is narrower than a vector, and then zeros. */
OUT_OF_LINE vec load_narrow(fe_matrix matrix, const char *row) {
    vec padded = vec_zero();
    memcpy(&padded, row, (size_t)(matrix.width * matrix.type));
    return load_stored(matrix.type, (const char *)&padded, 0);
}

/* The lanes of a row's last vector that the whole vectors before it have not covered. */
SPECIALISED ivec tail_lanes(int64_t width) {
    return lane_numbers() >= LANES - (int32_t)(width % LANES);
}

SPECIALISED void prefetch_stored(fe_matrix matrix, int64_t row, int64_t n_rows) {
    const char *end = stored_row(matrix, row + n_rows);
    for (const char *line = stored_row(matrix, row); line < end; line += LINE_BYTES)
        __builtin_prefetch(line);
    __builtin_prefetch(end - 1);
}
