#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: parallax                        scroll in a window, until Escape\n"
    "       parallax --headless --frames N  run N frames, and print where the layers are\n";

static _Noreturn void refuse(const char *problem, const char *word) {
    fprintf(stderr, "parallax: %s '%s'\n%s", problem, word, usage);
    exit(EXIT_USAGE);
}

static long parse_frames(const char *word) {
    char *end = NULL;
    errno = 0;
    const long frames = strtol(word, &end, 10);
    if (!isdigit((unsigned char)*word) || *end || errno || frames < 1)
        refuse("--frames takes a whole number from 1, not", word);
    return frames;
}

Options parse_options(int argc, char **argv) {
    Options options = {0};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--headless") == 0) {
            options.headless = true;
        } else if (strcmp(argv[i], "--frames") == 0) {
            if (i + 1 == argc) refuse("a number must follow", argv[i]);
            options.frames = parse_frames(argv[++i]);
        } else if (strcmp(argv[i], "--help") == 0) {
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        } else {
            refuse("unknown option", argv[i]);
        }
    }
    if (options.headless && !options.frames) refuse("--headless needs", "--frames N");
    if (options.frames && !options.headless) refuse("--frames needs", "--headless");
    return options;
}
