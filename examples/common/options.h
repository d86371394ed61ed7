/* The command line of an example. */
#ifndef EXAMPLES_OPTIONS_H
#define EXAMPLES_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

enum { EXIT_USAGE = 2 };

/* It is a switch, unless it has a place for the number or the text that follows it. */
typedef struct {
    const char *name;
    bool *given; /* optional */
    const char **text;
    uint64_t *number;
    uint64_t least, most; /* of the number */
} Option;

typedef struct {
    const char *program, *usage;
    const Option *options; /* they end at one without a name */
} Command;

/* Stores the options' values. Exits after --help, and as refuse_usage() does after a mistake. */
void parse_options(const Command *command, int argc, char **argv);

/* Prints the problem and the usage, and exits with EXIT_USAGE. */
_Noreturn void refuse_usage(const Command *command, const char *problem);

#endif
