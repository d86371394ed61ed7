#include "window/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum { ADVANCE = 6, HEIGHT = 7, IN_A_STRIP = 15 };

static const char characters[] = "ABCDEFGHIJKLMNO"
                                 "PQRSTUVWXYZ0123"
                                 "456789.,:!+-/<>";

static const char strips[][HEIGHT][IN_A_STRIP * ADVANCE] = {
    {
        " ###  ####   ###  ####  ##### #####  ###  #   #  ###    ### #   # #     #   # #   #  ### ",
        "#   # #   # #   # #   # #     #     #   # #   #   #      #  #  #  #     ## ## ##  # #   #",
        "#   # #   # #     #   # #     #     #     #   #   #      #  # #   #     # # # ##  # #   #",
        "##### ####  #     #   # ####  ####  # ### #####   #      #  ##    #     # # # # # # #   #",
        "#   # #   # #     #   # #     #     #   # #   #   #      #  # #   #     #   # #  ## #   #",
        "#   # #   # #   # #   # #     #     #   # #   #   #   #  #  #  #  #     #   # #  ## #   #",
        "#   # ####   ###  ####  ##### #      ###  #   #  ###   ##   #   # ##### #   # #   #  ### ",
    },
    {
        "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####  ###    #    ###  #### ",
        "#   # #   # #   # #       #   #   # #   # #   # #   # #   #     # #   #  ##   #   #     #",
        "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #  #  ##   #       #     #",
        "####  #   # ####   ###    #   #   # #   # # # #   #     #     #   # # #   #     ##   ### ",
        "#     # # # # #       #   #   #   #  # #  # # #  # #    #    #    ##  #   #    #        #",
        "#     #  #  #  #      #   #   #   #  # #  ## ## #   #   #   #     #   #   #   #         #",
        "#      ## # #   # ####    #    ###    #   #   # #   #   #   #####  ###   ###  ##### #### ",
    },
    {
        "   #  #####  ###  #####  ###   ###                      #                   #    #   #   ",
        "  ##  #     #         # #   # #   #               #     #     #             #   #     #  ",
        " # #  ####  #        #  #   # #   #               #     #     #            #   #       # ",
        "#  #      # ####    #    ###   ####                     #   #####  ###    #   #         #",
        "#####     # #   #   #   #   #     #         #     #     #     #          #     #       # ",
        "   #  #   # #   #   #   #   #     #  ##     #     #           #         #       #     #  ",
        "   #   ###   ###    #    ###   ###   ##    #            #               #        #   #   ",
    },
};

static void draw_character(SDL_Renderer *renderer, Spot corner, float size, char character) {
    const char *found = strchr(characters, toupper((unsigned char)character));
    if (!found) return;
    const ptrdiff_t number = found - characters;
    SDL_FRect dots[ADVANCE * HEIGHT];
    int count = 0;
    for (int y = 0; y < HEIGHT; y++) {
        const char *row = strips[number / IN_A_STRIP][y] + number % IN_A_STRIP * ADVANCE;
        for (int x = 0; x < ADVANCE; x++)
            if (row[x] == '#')
                dots[count++] =
                    (SDL_FRect){corner.x + size * (float)x, corner.y + size * (float)y, size, size};
    }
    SDL_RenderFillRectsF(renderer, dots, count);
}

float width_of_text(const char *text, float size) {
    return size * ((float)strlen(text) * ADVANCE - 1);
}

void draw_text(SDL_Renderer *renderer, Spot corner, float size, SDL_Color colour,
               const char *text) {
    SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
    for (; *text; text++) {
        draw_character(renderer, corner, size, *text);
        corner.x += size * ADVANCE;
    }
}

static float kept_on_board(float centre, float extent) {
    return floorf(fmaxf(0, fminf(centre - extent / 2, BOARD_PIXELS - extent)));
}

void draw_label(SDL_Renderer *renderer, Spot centre, float size, uint32_t rgb, const char *text) {
    const float margin = 3 * size;
    SDL_FRect plate = {.w = width_of_text(text, size) + 2 * margin,
                       .h = size * HEIGHT + 2 * margin};
    plate.x = kept_on_board(centre.x, plate.w);
    plate.y = kept_on_board(centre.y, plate.h);
    draw_box(renderer, plate, tint(NIGHT, 0.85f));
    draw_text(renderer, (Spot){plate.x + margin, plate.y + margin}, size, solid(rgb), text);
}
