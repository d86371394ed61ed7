/* jansson says what it expected and which token it met, as in `'}' expected near 'f'`, and gives
 * the position of that token's end. The cause is guessed from those, and from the bytes on either
 * side of the token. Each function that guesses gives its advice, or NULL if it has none. */
#include "scene/read/syntax.h"

#include <string.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define CURLY_ADVICE "use straight double quotes, not curly ones"

/* Where jansson stopped. */
typedef struct stop {
    const char *complaint;
    char token[JSON_ERROR_TEXT_LENGTH]; /* only its last byte, if jansson found it too long to quote
                                         */
    char before, after;                 /* NUL at either end of the text */
    kithi_scene_text line;              /* up to the token's end */
} stop;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_one_of(char byte, const char *set) {
    return byte && strchr(set, byte);
}

static size_t end_of_token(kithi_scene_text text, const json_error_t *error) {
    return (size_t)error->position < text.size ? (size_t)error->position : text.size;
}

static stop stop_of(kithi_scene_text text, const json_error_t *error) {
    stop at = {.complaint = error->text};
    const size_t end = end_of_token(text, error);
    /* The first match is jansson's own: a later one would lie in the token. */
    const char *near = strstr(error->text, " near '");
    size_t size = near ? strlen(near) - strlen(" near ''") : 1;
    if (size > end) size = end;
    memcpy(at.token, text.bytes + end - size, size);
    if (end > size) at.before = text.bytes[end - size - 1];
    if (end < text.size) at.after = text.bytes[end];
    size_t start = end;
    while (start > 0 && text.bytes[start - 1] != '\n') start--;
    at.line = (kithi_scene_text){text.bytes + start, end - start};
    return at;
}

/* U+2018 to U+201F, which word processors put in place of quotes. */
static bool has_curly_quote(kithi_scene_text text) {
    for (size_t i = 0; i + 2 < text.size; i++) {
        if (memcmp(text.bytes + i, "\xE2\x80", 2) == 0 && (text.bytes[i + 2] & 0xF8) == 0x98)
            return true;
    }
    return false;
}

/* A string that lacks its closing quote runs on to the line's end, or to the next opening quote. */
static const char *advice_on_string(const stop *at) {
    if (starts_with(at->complaint, "invalid escape")) return "write a backslash as \\\\";
    if (starts_with(at->complaint, "control character 0x9")) return "write a tab as \\t";
    const bool ends_line = starts_with(at->complaint, "unexpected newline") ||
                           starts_with(at->complaint, "control character 0xd");
    if (!ends_line && starts_with(at->complaint, "control character"))
        return "remove it, or write it as a \\u escape";
    if (!ends_line && !(at->before == '"' && is_one_of(at->token[0], LETTERS))) return NULL;
    if (has_curly_quote(at->line)) return CURLY_ADVICE;
    return ends_line ? "is a closing quote missing?"
                     : "is a closing quote missing? Write a quote inside text as \\\"";
}

/* Characters that JSON has no use for outside a string. */
static const char *advice_on_character(const stop *at) {
    const char *token = at->token;
    if (is_one_of(token[0], "/#")) return "JSON has no comments; use a \"_comment\" key";
    if (token[0] == '\'') return "JSON takes only double quotes";
    if (token[0] == '`') return "remove the Markdown marks around the JSON";
    if (token[0] == ';') return "use a comma between items";
    if ((unsigned char)token[0] < 0x80) return NULL;
    if (has_curly_quote((kithi_scene_text){token, strlen(token)})) return CURLY_ADVICE;
    if (strcmp(token, "\xC2\xA0") == 0) return "that is a no-break space; use a plain one";
    if (strcmp(token, "\xE2\x88\x92") == 0 || strcmp(token, "\xE2\x80\x93") == 0)
        return "use - as the minus sign";
    return "that character, which may be invisible, can stand only in double quotes";
}

/* What stands before or after the one object that a scene is. */
static const char *advice_on_ends(const stop *at) {
    if (starts_with(at->complaint, "'[' or '{'")) return "a scene begins with {";
    return starts_with(at->complaint, "end of file expected")
               ? "nothing may follow the scene's last }: was it closed too early?"
               : NULL;
}

static const char *advice_on_number(const stop *at) {
    const char *token = at->token;
    const char *digits = token + (token[0] == '-');
    if (is_one_of(at->before, DIGITS) && is_one_of(token[0], LETTERS "_%"))
        return is_one_of(token[0], "xX") ? "write the number in decimal"
                                         : "a number takes no suffix or unit";
    if (starts_with(at->complaint, "string or") && at->before == ',' && is_one_of(token[0], DIGITS))
        return "use a decimal point, not a comma";
    if (!starts_with(at->complaint, "invalid token")) return NULL;
    if (strchr(token, '.') ? !strpbrk(token, "eE") : !digits[0] && at->after == '.')
        return "a decimal point needs a digit on each side, as in 0.5";
    if (token[0] == '+') return "a number takes no plus sign";
    return strcmp(digits, "0") == 0 ? "a number takes no leading zero" : NULL;
}

static const char *advice_on_word(const stop *at) {
    static const char constants[][sizeof "undefined"] = {
        "True", "TRUE", "False", "FALSE", "Null", "NULL", "None", "nil", "undefined"};
    if (starts_with(at->complaint, "string or"))
        return is_one_of(at->token[0], LETTERS DIGITS "_$") ? "put the key in double quotes" : NULL;
    if (!starts_with(at->complaint, "invalid token")) return NULL;
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++) {
        if (strcmp(at->token, constants[i]) == 0) return "write true, false or null, in lower case";
    }
    const bool is_word = is_one_of(at->token[0], LETTERS) ||
                         (strcmp(at->token, "-") == 0 && is_one_of(at->after, LETTERS));
    return is_word ? "put it in double quotes" : NULL;
}

static const char *advice_on_punctuation(const stop *at) {
    const char met = at->token[0];
    const bool wants_key = starts_with(at->complaint, "string or");
    const bool wants_comma =
        starts_with(at->complaint, "'}' expected") || starts_with(at->complaint, "']' expected");
    if (wants_key && met == '}') return "remove the comma before it";
    if (starts_with(at->complaint, "unexpected token") && met == ']')
        return "is there a comma before it?";
    if ((wants_comma && is_one_of(met, "]}:")) || (wants_key && is_one_of(met, "[]{")))
        return "is a bracket missing before it, or of the wrong kind?";
    return wants_comma && is_one_of(met, LETTERS DIGITS "\"{[-_") ? "is a comma missing before it?"
                                                                  : NULL;
}

static const char *advice_on_syntax(kithi_scene_text text, const json_error_t *error) {
    const stop at = stop_of(text, error);
    const char *advice = advice_on_string(&at);
    if (!advice) advice = advice_on_character(&at);
    if (!advice) advice = advice_on_ends(&at);
    if (!advice) advice = advice_on_number(&at);
    if (!advice) advice = advice_on_word(&at);
    return advice ? advice : advice_on_punctuation(&at);
}

void kithi_note_syntax(kithi_mistake *mistake, kithi_scene_text text, const json_error_t *error) {
    kith_status status = KITH_ERR_FORMAT;
    const char *cause = error->text;
    const char *advice = NULL;
    switch (json_error_code(error)) {
    case json_error_out_of_memory: status = KITH_ERR_MEMORY; break;
    case json_error_stack_overflow: status = KITH_ERR_LIMIT; break;
    case json_error_null_character: cause = "text cannot hold \\u0000"; break;
    case json_error_invalid_utf8: advice = "save the file as UTF-8"; break;
    case json_error_numeric_overflow:
        advice = starts_with(cause, "real") ? "it is too large for a double"
                                            : "put an integer of 2^63 or more in quotes";
        break;
    case json_error_duplicate_key:
        if (strstr(cause, "near '\"_comment\"'")) advice = "put the comments in one array";
        break;
    case json_error_premature_end_of_input:
        advice = starts_with(cause, "'[' or '{'") ? "the text is empty"
                                                  : "is a bracket or a quote left open?";
        break;
    case json_error_invalid_syntax:
    case json_error_end_of_input_expected: advice = advice_on_syntax(text, error); break;
    default: break;
    }
    /* jansson calls a NUL the end of the file. */
    if (memchr(text.bytes, '\0', end_of_token(text, error))) {
        cause = "the text holds a NUL byte";
        advice = "save the file as UTF-8, or leave the NUL out of the size";
    }
    kithi_note_mistake(mistake, status, NULL, "line %d, column %d: %s%s%s", error->line,
                       error->column, cause, advice ? "; " : "", advice ? advice : "");
}
