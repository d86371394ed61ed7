/* How entities and ids are written for people. Any number can be spelled. */
#ifndef KITHI_WORLD_SPELL_H
#define KITHI_WORLD_SPELL_H

#include "base/text.h"
#include "storage/store.h"

/* Its slot and generation, `3v1`, after any name: `bob (3v1)`. */
void kithi_spell_entity(kithi_text *text, const kithi_store *store, kith_entity entity);

/* `Position`, or `(Owes, eve)`. */
void kithi_spell_id(kithi_text *text, const kithi_store *store, kith_id id);

/* The same, of a type that may be another world's. */
void kithi_spell_pair(kithi_text *text, const kithi_store *store, const char *type_name,
                      kith_entity target);

#endif
