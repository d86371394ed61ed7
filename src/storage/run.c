#include "storage/run.h"

#include "storage/move.h"

/* A whole table that has an empty one to itself hands its blocks over, and copies nothing. Not
 * KITH_GLOBAL's: readying a swap would take away the room that it is promised. */
static bool can_swap_blocks(const kithi_run *run) {
    const kithi_rows *to = &run->to->rows;
    return !run->entities && !(run->to->hidden & KITHI_HIDE_ALWAYS) && to->count == 0 &&
           to->incoming == run->count && !kithi_rows_are_packed(&run->table->rows);
}

/* Several runs may go to one table, so their counts are added up first. */
bool kithi_reserve_moves(kithi_heap *heap, kithi_run *runs, kithi_pins pins) {
    for (const kithi_run *run = runs; run; run = run->next) {
        if (run->to) run->to->rows.incoming += run->count;
    }
    bool has_room = true;
    for (kithi_run *run = runs; run; run = run->next) {
        if (!run->to) continue;
        kithi_rows *to = &run->to->rows;
        run->swaps_blocks = can_swap_blocks(run);
        has_room =
            has_room && (run->swaps_blocks ? kithi_rows_prepare_swap(heap, to, &run->table->rows)
                                           : kithi_rows_reserve(heap, to, to->incoming, pins));
        to->incoming = 0;
    }
    return has_room;
}

void kithi_move_run(kithi_store *store, const kithi_run *run) {
    if (run->entities) {
        kithi_move_entities(store, run->entities, run->count, run->table, run->to);
    } else {
        kithi_move_table(store, run->table, run->to, run->swaps_blocks);
    }
}
