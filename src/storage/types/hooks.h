/* The hooks of a type, and whose they are.
 *
 * The host and several modules may each give hooks to one type. The latest are in force. The others
 * wait behind them, one set for each giver, so that removing a module leaves theirs. */
#ifndef KITHI_STORAGE_TYPES_HOOKS_H
#define KITHI_STORAGE_TYPES_HOOKS_H

#include "base/heap.h"
#include "storage/types/type.h"

bool kithi_has_any_hook(const kith_hooks *hooks);

/* Puts hooks in force, and forgets those that were. */
void kithi_set_hooks(kithi_type *type, const kith_hooks *hooks, kithi_origin origin);

/* Takes a type's hooks away, so that rows whose values have been dropped are removed as bytes; and
 * gives them back. */
void kithi_suspend_hooks(kithi_type *type);
void kithi_resume_hooks(kithi_type *type);

/* Puts hooks in force, if there are any; another giver's then wait. False, with nothing changed, if
 * memory runs out. */
bool kithi_give_hooks(kithi_heap *heap, kithi_type *type, const kith_hooks *hooks,
                      kithi_origin origin);

/* Removes the hooks that earlier loads of a module gave. It needs no memory. */
void kithi_remove_outdated_hooks(kithi_heap *heap, kithi_type *type, kithi_origin load);

void kithi_free_waiting_hooks(kithi_heap *heap, kithi_type *type);

#endif
