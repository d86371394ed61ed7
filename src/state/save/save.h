/* Writes the body of a save: all between its header and its checksum. */
#ifndef KITHI_STATE_SAVE_SAVE_H
#define KITHI_STATE_SAVE_SAVE_H

#include "state/image.h"
#include "state/sink.h"

/* False, with the fault, on any failure but the sink's own. */
bool kithi_write_body(kithi_sink *sink, kithi_core *core, kithi_fault *fault);

#endif
