/* What went wrong in a call, and where. It is noted where it is found, and reported at the end. */
#ifndef KITHI_SCENE_MISTAKE_H
#define KITHI_SCENE_MISTAKE_H

#include <kith/error.h>

#include <stdio.h>

/* The last step of a path such as `entities[3].Position`. NULL is the whole scene. */
typedef struct kithi_where {
    const struct kithi_where *outer;
    const char *key; /* NULL in an array */
    size_t index;
} kithi_where;

/* One step further, good until the end of the block. */
#define KITHI_AT_KEY(outer, key) (&(const kithi_where){outer, key, 0})
#define KITHI_AT_INDEX(outer, index) (&(const kithi_where){outer, NULL, index})

typedef struct kithi_mistake {
    kith_status status;
    char text[640]; /* empty if the world has reported it already */
} kithi_mistake;

/* To MinGW, `printf` means the old Windows one without %zu, whichever <stdio.h> has chosen. */
#if defined(__MINGW_PRINTF_FORMAT)
__attribute__((format(__MINGW_PRINTF_FORMAT, 4, 5)))
#elif defined(__GNUC__)
__attribute__((format(printf, 4, 5)))
#endif
void kithi_note_mistake(kithi_mistake *mistake, kith_status status, const kithi_where *where,
                        const char *format, ...);

/* Notes a mistake, unless there is one already, and is false:
 * `return KITHI_MISTAKE(mistake, FORMAT, where, "expected %s", what);` */
#define KITHI_MISTAKE(mistake, status, ...) \
    (kithi_note_mistake(mistake, KITH_ERR_##status, __VA_ARGS__), false)

/* The same for the failure of one of kith's calls, which is not to be reported again. */
static inline bool kithi_note_reported(kithi_mistake *mistake, kith_status status) {
    if (mistake->status == KITH_OK) mistake->status = status;
    return false;
}

/* Passes on how an allocation went, with its mistake if it failed. */
static inline bool kithi_got_memory(kithi_mistake *mistake, bool succeeded) {
    return succeeded || KITHI_MISTAKE(mistake, MEMORY, NULL, "out of memory");
}

/* Whether a byte of UTF-8 continues a character, so that text cannot be cut before it. */
static inline bool kithi_is_inside_character(const char *byte) {
    return ((unsigned char)*byte & 0xC0) == 0x80;
}

typedef struct kithi_brief {
    char text[52];
} kithi_brief;

/* A user's string, cut so that it cannot crowd the cause out of a message. */
kithi_brief kithi_brief_of(const char *text);
#define KITHI_BRIEF(string) (kithi_brief_of(string).text)

/* Reports the mistake, if there is one to report, and returns its status. `file` may be NULL. */
kith_status kithi_report_mistake(const kith_world *world, const char *call, const char *file,
                                 const kithi_mistake *mistake);

#endif
