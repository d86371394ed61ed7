#include "scene/write/number.h"

#include "library/number.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NUMBER_SIZE = 48 };

static void write_integer(kithi_printer *printer, kithi_whole number) {
    const char *quote = number.magnitude >= KITHI_FIRST_INEXACT ? "\"" : "";
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%s%s%" PRIu64 "%s", quote, number.is_negative ? "-" : "",
             number.magnitude, quote);
    kithi_print_raw(printer, text);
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
        kithi_print_string(printer, NULL, kithi_word_for(real));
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
    default: write_integer(printer, kithi_whole_of(kind, kithi_widened(kind, field))); break;
    }
}
