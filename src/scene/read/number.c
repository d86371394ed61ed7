#include "scene/read/number.h"

#include "scene/format.h"
#include "scene/layout.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The least that rounds to infinity as a float. */
#define FLOAT_OVERFLOW 0x1.ffffffp127

typedef struct whole {
    bool is_negative;
    uint64_t magnitude;
    bool is_huge; /* too large for `magnitude` */
} whole;

static whole whole_of(json_int_t value) {
    return (whole){value < 0, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, false};
}

static bool parse_digits(const char *text, whole *number) {
    *number = (whole){.is_negative = text[0] == '-'};
    const char *digits = text + number->is_negative;
    if (!digits[0] || digits[strspn(digits, "0123456789")]) return false;
    for (; *digits; digits++) {
        const unsigned digit = (unsigned)(*digits - '0');
        number->is_huge |= number->magnitude > (UINT64_MAX - digit) / 10;
        number->magnitude = number->magnitude * 10 + digit;
    }
    return true;
}

static bool read_whole(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                       kith_kind kind, whole *number) {
    if (json_is_string(json) && parse_digits(json_string_value(json), number)) return true;
    if (!kithi_expect(mistake, where, json_is_number(json), "a whole number", json)) return false;
    *number = whole_of(json_integer_value(json));
    if (json_is_integer(json)) return true;

    const double real = json_real_value(json);
    if (fabs(real) >= (double)KITHI_FIRST_INEXACT) {
        number->is_huge = true;
        return KITH_KIND_SIZE(kind) < sizeof(uint64_t) ||
               KITHI_MISTAKE(mistake, FORMAT, where,
                             "a number this large is exact only without a point or an exponent");
    }
    *number = whole_of((json_int_t)real);
    return (double)(json_int_t)real == real ||
           KITHI_MISTAKE(mistake, FORMAT, where, "expected a whole number, not a fraction");
}

static bool store_whole(kithi_mistake *mistake, const kithi_where *where, whole number,
                        kith_kind kind, kithi_scalar *scalar) {
    const bool is_signed = kithi_is_signed_kind(kind);
    const uint64_t most = UINT64_MAX >> (64 - 8 * KITH_KIND_SIZE(kind) + is_signed);
    const uint64_t most_below_zero = is_signed ? most + 1 : 0;
    if (number.is_huge || number.magnitude > (number.is_negative ? most_below_zero : most)) {
        return KITHI_MISTAKE(mistake, FORMAT, where,
                             "the number is out of range: %s%" PRIu64 " to %" PRIu64,
                             is_signed ? "-" : "", most_below_zero, most);
    }
    const uint64_t bits = number.is_negative ? 0 - number.magnitude : number.magnitude;
    switch (KITH_KIND_SIZE(kind)) {
    case 1: scalar->u8 = (uint8_t)bits; break;
    case 2: scalar->u16 = (uint16_t)bits; break;
    case 4: scalar->u32 = (uint32_t)bits; break;
    default: scalar->u64 = bits; break;
    }
    return true;
}

static bool read_integer(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                         kith_kind kind, kithi_scalar *scalar) {
    whole number;
    return read_whole(mistake, where, json, kind, &number) &&
           store_whole(mistake, where, number, kind, scalar);
}

bool kithi_is_quoted_number(const char *text) {
    return parse_digits(text, &(whole){0});
}

bool kithi_scene_read_constant(kithi_mistake *mistake, const kithi_where *where, int64_t value,
                               kith_kind kind, void *field) {
    const whole number = kind == KITH_U64 ? (whole){.magnitude = (uint64_t)value} : whole_of(value);
    kithi_scalar scalar;
    if (!store_whole(mistake, where, number, kind, &scalar)) return false;
    memcpy(field, &scalar, KITH_KIND_SIZE(kind));
    return true;
}

static bool is_word(const json_t *json, const char *word) {
    return json_is_string(json) && strcmp(json_string_value(json), word) == 0;
}

static bool read_real(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                      kith_kind kind, kithi_scalar *scalar) {
    double real = json_number_value(json);
    /* The sign of NAN depends on the compiler, and a world's hash would show it. */
    if (is_word(json, "NaN")) real = (kithi_scalar){.u64 = 0x7FF8000000000000U}.f64;
    if (is_word(json, "Infinity")) real = (double)INFINITY;
    if (is_word(json, "-Infinity")) real = -(double)INFINITY;
    const bool is_finite = kithi_is_finite(real);
    if (!kithi_expect(mistake, where, json_is_number(json) || !is_finite, "a number", json))
        return false;
    if (kind == KITH_F64) {
        scalar->f64 = real;
        return true;
    }
    if (is_finite && (fabs(real) >= FLOAT_OVERFLOW || (real != 0 && (float)real == 0))) {
        return KITHI_MISTAKE(mistake, FORMAT, where,
                             "the number is out of range: a float's size is 1e-45 to 3.4e38");
    }
    scalar->f32 = (float)real;
    return true;
}

bool kithi_scene_read_number(kithi_mistake *mistake, const kithi_where *where, const json_t *json,
                             kith_kind kind, void *field) {
    kithi_scalar scalar;
    const bool is_real = kind == KITH_F32 || kind == KITH_F64;
    if (!(is_real ? read_real : read_integer)(mistake, where, json, kind, &scalar)) return false;
    memcpy(field, &scalar, KITH_KIND_SIZE(kind));
    return true;
}
