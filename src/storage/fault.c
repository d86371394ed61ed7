#include "storage/fault.h"

void kithi_note_fault(kithi_fault *fault, const kithi_fault *found) {
    *fault = *found;
}

void kithi_note_no_memory(kithi_fault *fault) {
    *fault = (kithi_fault){.code = KITHI_FAULT_MEMORY};
}
