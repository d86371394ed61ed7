#include "support/fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define PRINT_MESSAGE(format) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        fputs("kith-bench: ", stderr); \
        vfprintf(stderr, format, arguments); \
        fputc('\n', stderr); \
        va_end(arguments); \
    } while (0)

void complain(const char *format, ...) {
    PRINT_MESSAGE(format);
}

void fail(const char *format, ...) {
    PRINT_MESSAGE(format);
    exit(EXIT_FAILURE);
}

void refuse(const char *format, ...) {
    PRINT_MESSAGE(format);
    fputs("Try 'kith-bench --help'.\n", stderr);
    exit(EXIT_USAGE);
}
