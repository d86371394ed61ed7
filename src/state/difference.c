#include "state/difference.h"

#include "state/element.h"
#include "world/spell.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 48 };

static const char *const in_the[] = {" in the first", " in the second"};

/* Counts one, and begins its text. What is written beyond the caller's room goes nowhere. */
static kithi_text begin(kithi_differences *found, const kithi_fact *fact, const char *member) {
    if (found->count++ >= found->capacity) return kithi_text_into(NULL, 0, 0);
    kith_difference *difference = &found->out[found->count - 1];
    const bool has_type = fact->type && fact->content <= KITHI_SHARES;
    *difference = (kith_difference){.entity = fact->entity,
                                    .type = has_type ? fact->type->desc.name : NULL,
                                    .target = fact->target};
    memcpy(difference->member, member, strlen(member));

    kithi_text text = kithi_text_into(difference->text, sizeof difference->text, LONGEST_NAME);
    if (fact->entity) {
        kithi_spell_entity(&text, found->stores[0], fact->entity);
        kithi_text_string(&text, ": ");
    }
    if (has_type) {
        kithi_spell_pair(&text, found->stores[0], fact->type->desc.name, fact->target);
        if (*member) kithi_text_char(&text, '.');
        kithi_text_string(&text, member);
    } else if (fact->type) {
        kithi_text_string(&text,
                          fact->content == KITHI_NAMES ? "its name" : "its maker's reference");
    }
    return text;
}

void kithi_differ_as_a_whole(kithi_differences *found, const char *words) {
    kithi_text text = begin(found, &(kithi_fact){0}, "");
    kithi_text_string(&text, words);
}

void kithi_differ_in_life(kithi_differences *found, kith_entity first, kith_entity second) {
    kithi_text text = begin(found, &(kithi_fact){.entity = first ? first : second}, "");
    kithi_text_string(&text, "it is alive only");
    kithi_text_string(&text, in_the[!first]);
    if (!first || !second) return;
    kithi_text_string(&text, "; the second has ");
    kithi_spell_entity(&text, found->stores[0], second);
}

void kithi_differ_by_fact(kithi_differences *found, const kithi_fact *fact, size_t side) {
    kithi_text text = begin(found, fact, "");
    kithi_text_string(&text, " is only");
    kithi_text_string(&text, in_the[side]);
}

static void spell_element(kithi_text *text, const kithi_store *store, kith_kind kind,
                          const char *element, size_t size) {
    char digits[64] = "";
    const uint64_t bits = kind == KITH_CHARS ? 0 : kithi_load_bits(element, size);
    if (kind == KITH_CHARS) {
        memcpy(digits, element, kithi_text_length(element, kithi_min(size, sizeof digits - 1)));
        kithi_text_char(text, '"');
        kithi_text_name(text, digits);
        kithi_text_char(text, '"');
    } else if (kind == KITH_BOOL) {
        kithi_text_string(text, bits ? "true" : "false");
    } else if (kind == KITH_ENTITY) {
        kithi_spell_entity(text, store, bits);
    } else if (kithi_is_real(kind)) {
        (void)snprintf(digits, sizeof digits, "%.*g", kind == KITH_F32 ? 9 : 17,
                       kithi_real_of(kind, bits));
        kithi_text_string(text, digits);
    } else if (kithi_is_signed(kind) && kithi_extend_sign(bits, size) < 0) {
        kithi_text_char(text, '-');
        kithi_text_number(text, 0 - (uint64_t)kithi_extend_sign(bits, size), 10);
    } else {
        kithi_text_number(text, bits, 10);
    }
}

void kithi_differ_in_element(kithi_differences *found, const kithi_fact *fact, const char *member,
                             const char *verb, kithi_elements both) {
    kithi_text text = begin(found, fact, member);
    for (size_t side = 0; side < 2; side++) {
        kithi_text_string(&text, side ? ", " : verb);
        spell_element(&text, found->stores[0], both.kind, both.of[side], both.sizes[side]);
        kithi_text_string(&text, in_the[side]);
    }
}

void kithi_differ_somehow(kithi_differences *found, const kithi_fact *fact, const char *member) {
    kithi_text text = begin(found, fact, member);
    kithi_text_string(&text, " differs");
}
