#include "world/streak.h"

#include "base/arithmetic.h"
#include "storage/capacity.h"
#include "storage/edges.h"
#include "storage/move.h"

/* Long enough to pay for its set-up, and short enough to stay in the cache. */
enum { LONGEST_STREAK = 256 };

static kithi_table *known_destination(const kithi_store *store, const kithi_table *from,
                                      const kithi_command *command) {
    if (command->call != KITHI_REMOVE) return kithi_known_table_with(from, command->id);
    const kithi_column *column = kithi_table_column(from, command->id);
    return column ? kithi_known_table_without(store, from, column) : NULL;
}

/* Whether the streak goes through all of a table in its order, which leaves no holes to fill. If
 * so, `*after` is the command that follows. */
static bool takes_whole_table(kithi_command *first, const kithi_table *from,
                              kithi_command **after) {
    const kith_entity *entity = kithi_row_entities(&from->rows);
    const kith_entity *const end = entity + from->rows.count;
    kithi_command *command = first;
    for (; entity != end && kithi_are_alike(first, command) && command->entity == *entity; entity++)
        command = command->next;
    *after = command;
    return entity == end;
}

static uint32_t move_some(kithi_store *store, const kithi_command *first, kithi_table *from,
                          kithi_table *to) {
    const size_t room = kithi_min(to->rows.capacity - to->rows.count, LONGEST_STREAK);
    kith_entity entities[LONGEST_STREAK];
    uint32_t count = 0;
    for (const kithi_command *command = first; count < room && kithi_are_alike(first, command);
         command = command->next) {
        const kithi_record *record = kithi_current_record(&store->entities, command->entity);
        if (!record || kithi_record_table(record) != from->number) break;
        entities[count++] = command->entity;
    }
    return count < 2 ? 0 : kithi_move_entities(store, entities, count, from, to);
}

/* Moves the values of the commands, if they have any, to the table's rows from `row` on. */
static kithi_command *deliver(kithi_command *command, const kithi_table *to, uint32_t row) {
    const kithi_column *column = kithi_table_column(to, command->id);
    for (const uint32_t end = to->rows.count; row < end; row++, command = command->next) {
        if (command->value)
            kithi_make_value(column->type, kithi_cell(column, row), command->value, true);
    }
    return command;
}

kithi_command *kithi_apply_streak(kithi_store *store, kithi_command *first, kithi_table *from) {
    kithi_table *to = known_destination(store, from, first);
    if (!to) return first;
    const uint32_t row = to->rows.count;
    kithi_command *after = NULL;
    if (from->rows.count > to->rows.capacity - row || !takes_whole_table(first, from, &after))
        return move_some(store, first, from, to) ? deliver(first, to, row) : first;

    kithi_move_table(store, from, to,
                     row == 0 && !kithi_rows_are_packed(&from->rows) &&
                         !kithi_rows_are_packed(&to->rows));
    return first->value ? deliver(first, to, row) : after;
}
