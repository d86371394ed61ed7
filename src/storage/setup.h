/* Makes and frees a store, with its built-in types and tables. */
#ifndef KITHI_STORAGE_SETUP_H
#define KITHI_STORAGE_SETUP_H

#include "storage/store.h"

/* The store is all zero but for its heap, and must not move afterwards. Free it on failure too. */
bool kithi_store_init(kithi_store *store, kithi_fault *fault);

/* Frees the store's memory, and drops every value. */
void kithi_store_free(kithi_store *store);

/* Makes every free slot as if it had never been used, and gives back those at the end. Nothing in
 * the store may still name a dead entity. */
void kithi_forget_generations(kithi_store *store);

#endif
