#include "scene/write/number.h"

#include "scene/format.h"
#include "scene/layout.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 48 };

static uint64_t bits_of(kithi_scalar scalar, size_t size) {
    switch (size) {
    case 1: return scalar.u8;
    case 2: return scalar.u16;
    case 4: return scalar.u32;
    default: return scalar.u64;
    }
}

static void write_integer(kithi_printer *printer, kith_kind kind, kithi_scalar scalar) {
    const uint64_t bits = bits_of(scalar, KITH_KIND_SIZE(kind));
    const uint64_t sign_bit = (uint64_t)1 << (8 * KITH_KIND_SIZE(kind) - 1);
    const bool is_negative = kithi_is_signed_kind(kind) && (bits & sign_bit);
    const uint64_t magnitude = is_negative ? sign_bit - (bits - sign_bit) : bits;
    const char *quote = magnitude >= KITHI_FIRST_INEXACT ? "\"" : "";
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%s%s%" PRIu64 "%s", quote, is_negative ? "-" : "", magnitude,
             quote);
    kithi_print_raw(printer, text);
}

const char *kithi_name_of_number(const kith_type_desc *type, kith_kind kind, const void *field) {
    kithi_scalar scalar = {0};
    memcpy(&scalar, field, KITH_KIND_SIZE(kind));
    const uint64_t sign_bit = (uint64_t)kithi_is_signed_kind(kind)
                              << (8 * KITH_KIND_SIZE(kind) - 1);
    const uint64_t value = (bits_of(scalar, KITH_KIND_SIZE(kind)) ^ sign_bit) - sign_bit;
    for (size_t i = 0; i < type->constant_count; i++) {
        if ((uint64_t)type->constants[i].value == value) return type->constants[i].name;
    }
    return NULL;
}

/* Tries more and more digits. Both directions use the host's locale, so they agree. */
static void spell_shortest(char text[NUMBER_SIZE], double real, bool is_float) {
    for (int digits = is_float ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, NUMBER_SIZE, "%.*g", digits, real);
        const double read_back = strtod(text, NULL);
        if (is_float ? (float)read_back == (float)real : read_back == real) return;
    }
}

static void write_real(kithi_printer *printer, double real, bool is_float) {
    if (!kithi_is_finite(real)) {
        const char *word = "NaN";
        if (real > 0) word = "Infinity";
        if (real < 0) word = "-Infinity";
        kithi_print_string(printer, NULL, word);
        return;
    }
    char text[NUMBER_SIZE];
    spell_shortest(text, real, is_float);
    char *point = text + strspn(text, "-+e0123456789");
    if (*point) {
        /* The locale's decimal point may take several bytes. */
        const char *fraction = point + strcspn(point, "0123456789");
        *point = '.';
        memmove(point + 1, fraction, strlen(fraction) + 1);
    }
    kithi_print_raw(printer, text);
    /* As an integer, -0 would lose its sign. */
    if (!strpbrk(text, ".e")) kithi_print_raw(printer, ".0");
}

void kithi_scene_write_number(kithi_printer *printer, kith_kind kind, const void *field) {
    kithi_scalar scalar = {0};
    memcpy(&scalar, field, KITH_KIND_SIZE(kind));
    switch (kind) {
    case KITH_F32: write_real(printer, (double)scalar.f32, true); break;
    case KITH_F64: write_real(printer, scalar.f64, false); break;
    default: write_integer(printer, kind, scalar); break;
    }
}
