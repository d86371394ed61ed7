#include "scene/mistake.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_STEPS = 16, LONGEST_PLACE = 320, LONGEST_FILE = 150 };

kithi_brief kithi_brief_of(const char *text) {
    kithi_brief brief;
    size_t length = 0;
    while (text[length] && length < sizeof brief.text - sizeof "...") length++;
    while (length > 0 && kithi_is_inside_character(&text[length])) length--;
    snprintf(brief.text, sizeof brief.text, "%.*s%s", (int)length, text, text[length] ? "..." : "");
    return brief;
}

/* Writes the end of a path or a file's name, which says the most, and a colon. */
static size_t write_tail(char *out, size_t size, const char *text, size_t longest) {
    const size_t length = strlen(text);
    const char *tail = length > longest ? text + length - longest : text;
    while (kithi_is_inside_character(tail)) tail++;
    return (size_t)snprintf(out, size, "%s%s: ", tail == text ? "" : "...", tail);
}

static size_t write_place(char *out, size_t size, const kithi_where *where) {
    const kithi_where *steps[MOST_STEPS];
    size_t count = 0;
    for (; where && count < MOST_STEPS; where = where->outer) steps[count++] = where;

    char path[sizeof "..." + MOST_STEPS * sizeof(kithi_brief)] = "...";
    size_t length = where ? strlen(path) : 0;
    for (const char *dot = ""; count > 0; dot = ".") {
        const kithi_where *step = steps[--count];
        char *end = path + length;
        const size_t room = sizeof path - length;
        length += (size_t)(step->key ? snprintf(end, room, "%s%s", dot, KITHI_BRIEF(step->key))
                                     : snprintf(end, room, "[%zu]", step->index));
    }
    return write_tail(out, size, path, LONGEST_PLACE);
}

void kithi_note_mistake(kithi_mistake *mistake, kith_status status, const kithi_where *where,
                        const char *format, ...) {
    if (mistake->status != KITH_OK) return;
    mistake->status = status;
    const size_t length = where ? write_place(mistake->text, sizeof mistake->text, where) : 0;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(mistake->text + length, sizeof mistake->text - length, format, arguments);
    va_end(arguments);
}

kith_status kithi_report_mistake(const kith_world *world, const char *call, const char *file,
                                 const kithi_mistake *mistake) {
    if (!mistake->text[0]) return mistake->status;
    char line[LONGEST_FILE + sizeof "...: " + sizeof mistake->text];
    const size_t length = file ? write_tail(line, sizeof line, file, LONGEST_FILE) : 0;
    snprintf(line + length, sizeof line - length, "%s", mistake->text);
    return kith_report(world, mistake->status, call, line);
}
