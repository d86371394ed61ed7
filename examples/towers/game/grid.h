/* Places on the board. Everything is a whole number, so every platform computes the same game. */
#ifndef TOWERS_GRID_H
#define TOWERS_GRID_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

enum {
    GRID = 30,           /* cells along a side */
    CELLS = GRID * GRID, /* they are numbered row by row */
    TILE = 4096,         /* the width of a cell, in the unit of all lengths */
};

typedef struct {
    int32_t x, y;
} Point;

#define BOARD_CENTRE ((Point){GRID * TILE / 2, GRID * TILE / 2})

static inline int cell_of(int column, int row) {
    return row * GRID + column;
}

static inline bool is_on_board(int column, int row) {
    return column >= 0 && column < GRID && row >= 0 && row < GRID;
}

/* Always a cell, whatever point a saved game holds. */
static inline int cell_at(Point point) {
    const int column = point.x / TILE;
    const int row = point.y / TILE;
    return is_on_board(column, row) ? cell_of(column, row) : 0;
}

static inline Point centre_of(int cell) {
    return (Point){cell % GRID * TILE + TILE / 2, cell / GRID * TILE + TILE / 2};
}

/* 0 for the four cells in the middle, which are the base, and one more for each ring round them. */
static inline int ring_of(int cell) {
    const int across = abs(2 * (cell % GRID) + 1 - GRID);
    const int down = abs(2 * (cell / GRID) + 1 - GRID);
    return (across > down ? across : down) / 2;
}

enum { BASE_RING = 0, EDGE_RING = GRID / 2 - 1 };

static inline Point plus(Point a, Point b) {
    return (Point){a.x + b.x, a.y + b.y};
}

static inline Point minus(Point a, Point b) {
    return (Point){a.x - b.x, a.y - b.y};
}

static inline bool is_within(Point a, Point b, int32_t distance) {
    const Point gap = minus(a, b);
    return (int64_t)gap.x * gap.x + (int64_t)gap.y * gap.y <= (int64_t)distance * distance;
}

/* Cuts a vector that is longer down to `most`. Its length is estimated, to within 7%. */
static inline Point shortened(Point vector, int32_t most) {
    const int32_t x = abs(vector.x);
    const int32_t y = abs(vector.y);
    const int32_t length = x > y ? x + y * 3 / 8 : y + x * 3 / 8;
    if (length <= most) return vector;
    return (Point){vector.x * most / length, vector.y * most / length};
}

#endif
