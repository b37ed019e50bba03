#include "text_rows.h"

#include <float.h>

/* No scan below checks for the end of the text, because none passes a line feed. */

enum { MAX_EXACT_POWER = 22, MAX_POWER = 3 * MAX_EXACT_POWER };

static inline bool is_blank(uint8_t c) { return c == ' ' || c == '\t'; }
static inline bool is_digit(uint8_t c) { return (uint8_t)(c - '0') < 10; }

typedef struct {
    uint64_t digits;
    int64_t power; /* of ten */
} decimal;

/* Digits past the nineteenth are too small to matter, and only move the point. */
static inline const uint8_t *take_digits(const uint8_t *at, decimal *number, bool fraction) {
    for (; is_digit(*at); at++) {
        const bool fits = number->digits < UINT64_C(1000000000000000000);
        number->digits = fits ? number->digits * 10 + (*at - '0') : number->digits;
        number->power += !fits - fraction;
    }
    return at;
}

static inline double scale(decimal number) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    int64_t rest = llabs(number.power);
    double factor = 1;
    for (; rest > MAX_EXACT_POWER; rest -= MAX_EXACT_POWER)
        factor *= powers[MAX_EXACT_POWER];
    factor *= powers[rest];
    return number.power < 0 ? (double)number.digits / factor : (double)number.digits * factor;
}

/* `scale` may be off by a few units in the last place. That matters only halfway between floats. */
static inline bool rounds_safely(double value) {
    enum { DROPPED_BITS = DBL_MANT_DIG - FLT_MANT_DIG, MARGIN = 16 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    const int64_t dropped = (int64_t)(bits % (1 << DROPPED_BITS));
    const bool normal = value == 0 || (value >= FLT_MIN && value <= FLT_MAX);
    return normal && llabs(dropped - (1 << (DROPPED_BITS - 1))) > MARGIN;
}

/* Returns where the number ends, or NULL. */
static inline const uint8_t *parse_number(const uint8_t *at, float *result) {
    const bool negative = *at == '-';
    const uint8_t *first = at + negative;
    decimal number = {0, 0};
    at = take_digits(first, &number, false);
    const bool has_point = *at == '.';
    if (has_point)
        at = take_digits(at + 1, &number, true);
    if (at == first + has_point)
        return NULL;
    if ((*at | 0x20) == 'e') {
        const int sign = at[1] == '-' ? -1 : 1;
        first = at + 1 + (at[1] == '-' || at[1] == '+');
        decimal exponent = {0, 0};
        at = take_digits(first, &exponent, false);
        if (at == first || exponent.digits > MAX_POWER)
            return NULL;
        number.power += sign * (int64_t)exponent.digits;
    }
    if (llabs(number.power) > MAX_POWER)
        return NULL;
    const double value = scale(number);
    if (!rounds_safely(value))
        return NULL;
    *result = (float)value * (float)(1 - 2 * negative); /* a branch would be a coin toss */
    return at;
}

static inline const uint8_t *skip_blanks(const uint8_t *at) {
    while (is_blank(*at))
        at++;
    return at;
}

/* From the end of a key. Returns the next line, or NULL. */
static const uint8_t *parse_values(const uint8_t *at, int64_t width, float *values) {
    for (int64_t i = 0; i < width; i++)
        if (!is_blank(*at) || !(at = parse_number(skip_blanks(at), values + i)))
            return NULL;
    at = skip_blanks(at);
    return *at == '\n' ? at + 1 : NULL;
}

int64_t fe_parse_rows(const uint8_t *text, int64_t start, int64_t length, fe_text_rows *rows) {
    if (length == 0 || text[length - 1] != '\n')
        return start;
    for (; start < length && rows->count < rows->capacity; rows->count++) {
        int64_t key_end = start;
        while (!is_blank(text[key_end]) && text[key_end] != '\n')
            key_end++;
        float *values = rows->values + rows->count * rows->width;
        const uint8_t *next = parse_values(text + key_end, rows->width, values);
        if (!next || key_end == start)
            break;
        rows->key_bounds[2 * rows->count] = start;
        rows->key_bounds[2 * rows->count + 1] = key_end;
        start = next - text;
    }
    return start;
}
