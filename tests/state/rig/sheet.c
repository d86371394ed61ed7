#include "sheet.h"

#include "support/support.h"

#include <string.h>

kith_id Bone_id, Sheet_id;

void register_sheet(void) {
    Bone_id = TYPE(.name = "Bone", .size = sizeof(Bone),
                   KITH_MEMBERS(KITH_MEMBER(Bone, x), KITH_MEMBER(Bone, bend)));
    Sheet_id =
        TYPE(.name = "Sheet", .size = sizeof(Sheet),
             KITH_MEMBERS(KITH_MEMBER(Sheet, i32), KITH_MEMBER(Sheet, flag),
                          KITH_MEMBER(Sheet, i64), KITH_MEMBER(Sheet, i8), KITH_MEMBER(Sheet, i16),
                          KITH_MEMBER(Sheet, u8), KITH_MEMBER(Sheet, u16), KITH_MEMBER(Sheet, u32),
                          KITH_MEMBER(Sheet, u64), KITH_MEMBER(Sheet, f32), KITH_MEMBER(Sheet, f64),
                          KITH_MEMBER(Sheet, title), KITH_MEMBER_AS(Sheet, rival, KITH_ENTITY),
                          KITH_STRUCT_MEMBER(Sheet, bones, Bone)));
}

Sheet *blank_sheet(kith_entity entity, uint8_t filler) {
    Sheet *sheet = kith_ensure(world, entity, Sheet_id);
    expect(sheet != NULL);
    memset(sheet, filler, sizeof *sheet);
    const kith_type_desc *type = kith_type_info(world, Sheet_id);
    for (size_t i = 0; i < type->member_count; i++) {
        const kith_member *member = &type->members[i];
        const size_t count = member->kind == KITH_CHARS ? 1 : member->count;
        memset((char *)sheet + member->offset, 0, count * KITH_KIND_SIZE(member->kind));
    }
    for (size_t i = 0; i < COUNT_OF(sheet->bones); i++)
        sheet->bones[i].x = sheet->bones[i].bend = 0;
    return sheet;
}
