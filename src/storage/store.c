#include "storage/store.h"

bool kithi_is_alive(const kithi_store *store, kith_entity entity) {
    return kithi_is_alive_inline(store, entity);
}
