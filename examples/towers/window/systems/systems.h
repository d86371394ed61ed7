/* The systems that need a window. Each has a file, which says what it does. */
#ifndef TOWERS_WINDOW_SYSTEMS_H
#define TOWERS_WINDOW_SYSTEMS_H

#include "window/session.h"

void add_banner_system(Session *session);
void add_bars_system(Session *session);
void add_cursor_system(Session *session);
void add_ground_system(Session *session);
void add_input_system(Session *session);
void add_panel_system(Session *session);
void add_render_system(Session *session);
void add_sparks_system(Session *session);

/* The kind of tower whose entry in the panel is at this spot, or else TOWER_KINDS. */
TowerKind kind_in_panel_at(SDL_Point spot);

#endif
