/* Text written into a caller's buffer, as snprintf does it: what does not fit is only counted. */
#ifndef KITHI_BASE_TEXT_H
#define KITHI_BASE_TEXT_H

#include <stddef.h>
#include <stdint.h>

typedef struct kithi_text {
    char *out;
    size_t capacity;
    size_t length;
    size_t longest_name; /* a longer one is cut, and ends in "..." */
} kithi_text;

/* The buffer always ends in a NUL, unless `capacity` is 0. */
kithi_text kithi_text_into(char *out, size_t capacity, size_t longest_name);

void kithi_text_char(kithi_text *text, char character);
void kithi_text_string(kithi_text *text, const char *string);
void kithi_text_number(kithi_text *text, uint64_t number, unsigned base);

/* A user's string. Control characters are escaped, so that a line stays one line. */
void kithi_text_name(kithi_text *text, const char *name);

#endif
