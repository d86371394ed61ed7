/* The constants of a save. docs/save-format.md specifies the whole. */
#ifndef KITHI_STATE_SAVE_FORMAT_H
#define KITHI_STATE_SAVE_FORMAT_H

#include "storage/fault.h"
#include "storage/types/type.h"

/* A transfer as text would change its first byte or its last three. */
#define KITHI_MAGIC "\x89kith\r\n\x1A"

enum { KITHI_U8_SIZE = 1, KITHI_U32_SIZE = 4, KITHI_U64_SIZE = 8 };

/* The header is the magic, the version, and the size of the whole save. */
enum {
    KITHI_MAGIC_SIZE = sizeof KITHI_MAGIC - 1,
    KITHI_SIZE_OFFSET = KITHI_MAGIC_SIZE + KITHI_U32_SIZE,
    KITHI_HEADER_SIZE = KITHI_SIZE_OFFSET + KITHI_U64_SIZE
};

/* A save that has no sections is written in the version that had none. */
enum { KITHI_VERSION_WITHOUT_SECTIONS = 1 };

/* The kinds of section. These numbers are in the save. */
enum { KITHI_TIMERS_SECTION = 1, KITHI_ENUMS_SECTION = 2 };

enum { KITHI_TIMER_SIZE = 3 * KITHI_U64_SIZE };

/* How a type's values are written. These numbers are in the save. */
typedef enum kithi_form {
    KITHI_AS_TAG,
    KITHI_AS_BYTES,
    KITHI_AS_MEMBERS,
    KITHI_AS_HOOKED
} kithi_form;

/* The rules that a type had, as bits. */
enum {
    KITHI_IS_SHARED = 1,
    KITHI_IS_EXCLUSIVE = 2,
    KITHI_IS_ACYCLIC = 4,
    KITHI_CASCADES = 8,
    KITHI_EVERY_RULE = 15
};

static inline unsigned kithi_rules_of(const kithi_type *type) {
    const kith_type_desc *desc = &type->desc;
    return (desc->shared ? KITHI_IS_SHARED : 0U) | (desc->exclusive ? KITHI_IS_EXCLUSIVE : 0U) |
           (desc->acyclic ? KITHI_IS_ACYCLIC : 0U) |
           (desc->on_target_destroyed == KITH_CLEANUP_DESTROY ? KITHI_CASCADES : 0U);
}

/* Whether the hooks of a type that is not a tag let its values be written, and read again. */
static inline bool kithi_check_savable(const kithi_type *type, kithi_fault *fault) {
    const kith_hooks *hooks = &type->desc.hooks;
    return (hooks->save ? hooks->load != NULL : !hooks->drop) ||
           KITHI_FAIL(fault, hooks->save ? KITHI_FAULT_NOT_LOADABLE : KITHI_FAULT_NOT_SAVABLE,
                      .id = type->desc.id);
}

#endif
