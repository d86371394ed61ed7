#include "run/break_even.h"

#include <math.h>

double break_even(const sweep_point *points, size_t count) {
    size_t first_win = count;
    while (first_win > 0 && points[first_win - 1].sparse < points[first_win - 1].archetype)
        first_win--;
    if (first_win == count) return (double)NAN;
    if (first_win == 0) return points[0].share;

    const sweep_point *loss = &points[first_win - 1];
    const sweep_point *win = &points[first_win];
    const double behind = loss->sparse - loss->archetype;
    const double ahead = win->archetype - win->sparse;
    return loss->share + (win->share - loss->share) * behind / (behind + ahead);
}
