/* Explains why jansson refused a text, in terms of what a person is likely to have typed. */
#ifndef KITHI_SCENE_READ_SYNTAX_H
#define KITHI_SCENE_READ_SYNTAX_H

#include "scene/format.h"

#include <jansson.h>

/* Notes jansson's complaint about `text`, with its line, its column and any likely cause. */
void kithi_note_syntax(kithi_mistake *mistake, kithi_scene_text text, const json_error_t *error);

#endif
