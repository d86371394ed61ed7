#include "common/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PROBLEM_SIZE = 200 };

void refuse_usage(const Command *command, const char *problem) {
    fprintf(stderr, "%s: %s\n%s", command->program, problem, command->usage);
    exit(EXIT_USAGE);
}

static _Noreturn void refuse_word(const Command *command, const char *problem, const char *word) {
    char line[2 * PROBLEM_SIZE];
    snprintf(line, sizeof line, "%s '%.100s'", problem, word);
    refuse_usage(command, line);
}

static uint64_t parse_number(const Command *command, const Option *option, const char *word) {
    char *end = NULL;
    errno = 0;
    const unsigned long long number = strtoull(word, &end, 10);
    const bool is_number = isdigit((unsigned char)*word) && !*end && !errno;
    if (is_number && number >= option->least && number <= option->most) return number;

    char problem[PROBLEM_SIZE];
    snprintf(problem, sizeof problem,
             "%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not", option->name,
             option->least, option->most);
    refuse_word(command, problem, word);
}

static const Option *find_option(const Command *command, const char *word) {
    for (const Option *option = command->options; option->name; option++)
        if (strcmp(word, option->name) == 0) return option;
    refuse_word(command, "unknown option", word);
}

void parse_options(const Command *command, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0) {
            fputs(command->usage, stdout);
            exit(EXIT_SUCCESS);
        }
        const Option *option = find_option(command, argv[i]);
        if (option->given) *option->given = true;
        if (option->number) {
            if (++i == argc) refuse_word(command, "a number must follow", option->name);
            *option->number = parse_number(command, option, argv[i]);
        } else if (option->text) {
            if (++i == argc) refuse_word(command, "a name must follow", option->name);
            *option->text = argv[i];
        }
    }
}
