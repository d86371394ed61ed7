/* Numbers of kith's kinds in JSON. None is ever wrapped or cut short, so an integer that a double
 * cannot hold is a string of digits, and a real that is not finite is a word. */
#ifndef KITHI_LIBRARY_NUMBER_H
#define KITHI_LIBRARY_NUMBER_H

#include "library/layout.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdio.h>

/* From here on a double, which is all that many JSON tools have, skips whole numbers. */
#define KITHI_FIRST_INEXACT ((uint64_t)1 << 53)
/* The least that rounds to infinity as a float. */
#define KITHI_FLOAT_OVERFLOW 0x1.ffffffp127

typedef struct kithi_whole {
    bool is_negative;
    uint64_t magnitude;
    bool is_huge; /* too large for `magnitude` */
} kithi_whole;

/* The number that an integer of this kind is, from its kithi_widened() bits. */
static inline kithi_whole kithi_whole_of(kith_kind kind, uint64_t bits) {
    const bool is_negative = kithi_is_signed_kind(kind) && bits >> 63;
    return (kithi_whole){is_negative, is_negative ? 0 - bits : bits, false};
}

/* For a real that is not finite. */
static inline const char *kithi_word_for(double real) {
    if (real > 0) return "Infinity";
    return real < 0 ? "-Infinity" : "NaN";
}

/* ---- Reading. A function that is false has said why in `misfit`, which was all zero. ---- */

typedef struct kithi_number_misfit {
    const char *expected; /* if the JSON value is of the wrong sort: the right one */
    char text[96];        /* else the whole reason */
} kithi_number_misfit;

static inline bool kithi_misfits(kithi_number_misfit *misfit, const char *reason) {
    snprintf(misfit->text, sizeof misfit->text, "%s", reason);
    return false;
}

/* False if the text is not a whole number. */
static inline bool kithi_parse_digits(const char *text, kithi_whole *number) {
    *number = (kithi_whole){.is_negative = text[0] == '-'};
    const char *digits = text + number->is_negative;
    if (!digits[0] || digits[strspn(digits, "0123456789")]) return false;
    for (; *digits; digits++) {
        const unsigned digit = (unsigned)(*digits - '0');
        number->is_huge |= number->magnitude > (UINT64_MAX - digit) / 10;
        number->magnitude = number->magnitude * 10 + digit;
    }
    return true;
}

static inline bool kithi_read_whole(const json_t *json, kith_kind kind, kithi_whole *number,
                                    kithi_number_misfit *misfit) {
    if (json_is_string(json) && kithi_parse_digits(json_string_value(json), number)) return true;
    if (!json_is_number(json)) {
        misfit->expected = "a whole number";
        return false;
    }
    *number = kithi_whole_of(KITH_I64, (uint64_t)json_integer_value(json));
    if (json_is_integer(json)) return true;

    const double real = json_real_value(json);
    if (fabs(real) >= (double)KITHI_FIRST_INEXACT) {
        number->is_huge = true;
        return KITH_KIND_SIZE(kind) < sizeof(uint64_t) ||
               kithi_misfits(misfit,
                             "a number this large is exact only without a point or an exponent");
    }
    *number = kithi_whole_of(KITH_I64, (uint64_t)(int64_t)real);
    return (double)(int64_t)real == real ||
           kithi_misfits(misfit, "expected a whole number, not a fraction");
}

static inline bool kithi_store_whole(kithi_whole number, kith_kind kind, void *field,
                                     kithi_number_misfit *misfit) {
    const bool is_signed = kithi_is_signed_kind(kind);
    const uint64_t most = UINT64_MAX >> (64 - 8 * KITH_KIND_SIZE(kind) + is_signed);
    const uint64_t most_below_zero = is_signed ? most + 1 : 0;
    if (number.is_huge || number.magnitude > (number.is_negative ? most_below_zero : most)) {
        snprintf(misfit->text, sizeof misfit->text,
                 "the number is out of range: %s%" PRIu64 " to %" PRIu64, is_signed ? "-" : "",
                 most_below_zero, most);
        return false;
    }
    const uint64_t bits = number.is_negative ? 0 - number.magnitude : number.magnitude;
    kithi_scalar scalar;
    switch (KITH_KIND_SIZE(kind)) {
    case 1: scalar.u8 = (uint8_t)bits; break;
    case 2: scalar.u16 = (uint16_t)bits; break;
    case 4: scalar.u32 = (uint32_t)bits; break;
    default: scalar.u64 = bits; break;
    }
    memcpy(field, &scalar, KITH_KIND_SIZE(kind));
    return true;
}

/* Gives an integer the value of an enum's constant, if it can hold that. */
static inline bool kithi_store_constant(int64_t value, kith_kind kind, void *field,
                                        kithi_number_misfit *misfit) {
    const kithi_whole number = kithi_whole_of(kind == KITH_U64 ? kind : KITH_I64, (uint64_t)value);
    return kithi_store_whole(number, kind, field, misfit);
}

static inline bool kithi_read_real(const json_t *json, kith_kind kind, void *field,
                                   kithi_number_misfit *misfit) {
    const char *word = json_is_string(json) ? json_string_value(json) : "";
    kithi_scalar scalar = {.f64 = json_number_value(json)};
    /* The sign of NAN depends on the compiler, and a world's hash would show it. */
    if (strcmp(word, "NaN") == 0) scalar.u64 = 0x7FF8000000000000U;
    if (strcmp(word, "Infinity") == 0) scalar.f64 = (double)INFINITY;
    if (strcmp(word, "-Infinity") == 0) scalar.f64 = -(double)INFINITY;
    const double real = scalar.f64;
    const bool is_finite = kithi_is_finite(real);
    if (is_finite && !json_is_number(json)) {
        misfit->expected = "a number";
        return false;
    }
    if (kind == KITH_F32) {
        if (is_finite && (fabs(real) >= KITHI_FLOAT_OVERFLOW || (real != 0 && (float)real == 0)))
            return kithi_misfits(misfit,
                                 "the number is out of range: a float's size is 1e-45 to 3.4e38");
        scalar.f32 = (float)real;
    }
    memcpy(field, &scalar, KITH_KIND_SIZE(kind));
    return true;
}

/* Stores a JSON value in a field of any numeric kind. */
static inline bool kithi_read_number(const json_t *json, kith_kind kind, void *field,
                                     kithi_number_misfit *misfit) {
    if (kind == KITH_F32 || kind == KITH_F64) return kithi_read_real(json, kind, field, misfit);
    kithi_whole number;
    return kithi_read_whole(json, kind, &number, misfit) &&
           kithi_store_whole(number, kind, field, misfit);
}

#endif
