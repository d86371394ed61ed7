#include "game/routes.h"

enum { STRAIGHT = 5, DIAGONAL = 7 };

/* The cells whose neighbours may have a shorter way through them. None is in it twice. */
typedef struct {
    int cells[CELLS];
    bool holds[CELLS];
    int taken, put;
} Frontier;

static void put(Frontier *frontier, int cell) {
    if (frontier->holds[cell]) return;
    frontier->holds[cell] = true;
    frontier->cells[frontier->put++ % CELLS] = cell;
}

static int take(Frontier *frontier) {
    const int cell = frontier->cells[frontier->taken++ % CELLS];
    frontier->holds[cell] = false;
    return cell;
}

static bool is_open(const Board *board, int column, int row) {
    return is_on_board(column, row) && !board->tower[cell_of(column, row)];
}

static void spread_from(Board *board, Frontier *frontier, int cell) {
    const int column = cell % GRID;
    const int row = cell / GRID;
    for (int y = row - 1; y <= row + 1; y++) {
        for (int x = column - 1; x <= column + 1; x++) {
            if (!is_open(board, x, y) || !is_open(board, x, row) || !is_open(board, column, y))
                continue;
            const int neighbour = cell_of(x, y);
            const int distance =
                board->distance[cell] + (x == column || y == row ? STRAIGHT : DIAGONAL);
            if (distance >= board->distance[neighbour]) continue;
            board->distance[neighbour] = (uint16_t)distance;
            board->next[neighbour] = (uint16_t)cell;
            put(frontier, neighbour);
        }
    }
}

void find_routes(Board *board) {
    Frontier frontier = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        const bool is_base = ring_of(cell) == BASE_RING;
        board->distance[cell] = is_base ? 0 : NO_ROUTE;
        board->next[cell] = (uint16_t)cell;
        if (is_base) put(&frontier, cell);
    }
    while (frontier.taken < frontier.put) spread_from(board, &frontier, take(&frontier));
}
