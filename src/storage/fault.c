#include "storage/fault.h"

void kithi_note_fault(kithi_fault *fault, kithi_fault_code code, const char *text, kith_id id,
                      uint64_t number, const char *name, kith_entity entity, uint64_t other) {
    *fault = (kithi_fault){code, entity, id, other, name, text, number};
}

void kithi_note_text_fault(kithi_fault *fault, kithi_fault_code code, const char *text) {
    *fault = (kithi_fault){.code = code, .text = text};
}

void kithi_note_id_fault(kithi_fault *fault, kithi_fault_code code, kith_entity entity,
                         kith_id id) {
    *fault = (kithi_fault){.code = code, .entity = entity, .id = id};
}

void kithi_note_no_memory(kithi_fault *fault) {
    *fault = (kithi_fault){.code = KITHI_FAULT_MEMORY};
}
