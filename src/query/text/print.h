/* Writes a query, or a part of one, as text that parse.h reads back. */
#ifndef KITHI_QUERY_TEXT_PRINT_H
#define KITHI_QUERY_TEXT_PRINT_H

#include "base/text.h"
#include "query/query.h"

void kithi_print_query(kithi_text *text, const kithi_store *store, const kith_query *query);

/* Spells a variable as its query's text had it, `$task`, or else by its number, `$0`. */
void kithi_spell_var(kithi_text *text, const kith_query *query, size_t var);

/* Writes the type of an id, which is registered: by its name, or else as `#t12`. */
void kithi_print_type(kithi_text *text, const kithi_store *store, kith_id id);

/* Writes any handle: by its path, or else as `#3v1`. */
void kithi_print_entity(kithi_text *text, const kithi_store *store, kith_entity entity);

#endif
