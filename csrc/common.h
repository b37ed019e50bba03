/* What every C file shares. The C code never includes Python.h and never prints. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef enum { FE_OK, FE_NO_MEMORY, FE_TOO_MANY_WORDS } fe_status;

/* For functions that are specialised by their constant arguments; and for those that only
 * prefetch, whose calls gcc would drop as having no effect. */
#define SPECIALISED static inline __attribute__((always_inline))

/* For hot loops that need every register to themselves. */
#define OUT_OF_LINE static __attribute__((noinline))

/* For short loops over arrays that must end up in registers. */
#define UNROLLED _Pragma("GCC unroll 16")
#define NOT_UNROLLED _Pragma("GCC unroll 1")

/* A value that must pass through an ordinary register. Compilers otherwise join such copies into
 * vectors, lane by lane, which takes longer. */
#define SCALAR(value)                                                                              \
    __extension__({                                                                                \
        __auto_type scalar_ = (value);                                                             \
        __asm__("" : "+r"(scalar_));                                                               \
        (__typeof__(scalar_))scalar_;                                                              \
    })

/* The compiler must take what the pointer leads to from memory, and not out of vectors. */
#define IN_MEMORY(pointer) __asm__ volatile("" : : "r"(pointer) : "memory")

SPECIALISED void copy_float(float *to, const float *from) {
    uint32_t bits;
    memcpy(&bits, from, sizeof bits);
    bits = SCALAR(bits);
    memcpy(to, &bits, sizeof bits);
}

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The second argument of __builtin_prefetch. */
enum { FOR_READING, FOR_WRITING };

/* Matrix rows start on a cache line and are padded to whole lines with zeros. */
enum { LINE_BYTES = 64, LINE_FLOATS = 16 };

static inline int64_t min_i64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t max_i64(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }
