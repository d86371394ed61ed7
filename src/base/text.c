#include "base/text.h"

#include <stdbool.h>

static const char digits[] = "0123456789abcdef";

kithi_text kithi_text_into(char *out, size_t capacity, size_t longest_name) {
    if (capacity) out[0] = '\0';
    return (kithi_text){.out = out, .capacity = capacity, .longest_name = longest_name};
}

void kithi_text_char(kithi_text *text, char character) {
    if (text->length + 1 < text->capacity) {
        text->out[text->length] = character;
        text->out[text->length + 1] = '\0';
    }
    text->length++;
}

void kithi_text_string(kithi_text *text, const char *string) {
    while (*string) kithi_text_char(text, *string++);
}

void kithi_text_number(kithi_text *text, uint64_t number, unsigned base) {
    uint64_t place = 1;
    while (number / place >= base) place *= base;
    for (; place; place /= base) kithi_text_char(text, digits[number / place % base]);
}

static bool continues_a_character(unsigned char byte) {
    return (byte & 0xC0) == 0x80;
}

void kithi_text_name(kithi_text *text, const char *name) {
    enum { MOST_UTF8_TAIL = 3 };
    const size_t start = text->length;
    for (; *name; name++) {
        const unsigned char byte = (unsigned char)*name;
        const size_t written = text->length - start;
        if (written >= text->longest_name &&
            (!continues_a_character(byte) || written - text->longest_name >= MOST_UTF8_TAIL)) {
            kithi_text_string(text, "...");
            return;
        }
        if (byte < ' ' || byte == 0x7F) {
            kithi_text_string(text, "\\x");
            kithi_text_char(text, digits[byte / 16]);
            kithi_text_char(text, digits[byte % 16]);
        } else {
            kithi_text_char(text, *name);
        }
    }
}
