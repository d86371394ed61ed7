#include "cli/options.h"

#include "cli/lineup.h"
#include "run/catalog.h"
#include "support/fail.h"
#include "support/memory.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_ENTITIES = 250000000, MAX_ROUNDS = 1000, MAX_PAYLOAD_SIZE = 65536 };

/* A verdict needs each contestant to have had a quiet moment, so --check takes more rounds. */
enum { CHECK_ROUNDS = 15 };

static const settings defaults = {.rounds = 5, .seed = 1, .payloads = 3, .payload_size = 16};

void print_help(void) {
    printf(
        "Usage: kith-bench [options]            compare ways to store entities\n"
        "       kith-bench --check [options]    hold a run against kith's targets\n"
        "       kith-bench crossover [options]  find the churn above which sparse storage wins\n"
        "       kith-bench cliffs [options]     compare costs at the usual size and ten times it\n"
        "       kith-bench trial [options]      one measurement in this process, to profile\n"
        "\n"
        "  --entities N       how many (default: each workload's own, mostly %d)\n"
        "  --rounds N         a time is the best of so many (default: %zu, or fewer for a\n"
        "                     baseline that is far behind; %d with --check)\n"
        "  --seed N           for values and random orders (default: %" PRIu64 ")\n"
        "  --format FORMAT    table (the default), csv or json\n"
        "  --list             name the layouts and workloads\n"
        "  --help             show this text\n"
        "\n"
        "Except with crossover:\n"
        "  --layout A,B       only these layouts\n"
        "  --workload A,B     only these workloads\n"
        "\n"
        "With crossover:\n"
        "  --components N     those of an entity, beside the changing one (default: %zu)\n"
        "  --size BYTES       of each component (default: %zu)\n"
        "\n"
        "Exit status: 1 if a measurement failed, checksums disagree or a target was not met;\n"
        "2 for bad usage.\n",
        USUAL_ENTITIES, defaults.rounds, CHECK_ROUNDS, defaults.seed, defaults.payloads,
        defaults.payload_size);
}

/* A flag and its value, which follows it as the next word or after '='. */
typedef struct argument {
    const char *flag;
    const char *value;
} argument;

static uint64_t number_in(argument given, uint64_t least, uint64_t most) {
    const bool all_digits = *given.value && !given.value[strspn(given.value, "0123456789")];
    errno = 0;
    const uint64_t number = strtoull(given.value, NULL, 10);
    if (!all_digits || errno || number < least || number > most)
        refuse("%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", given.flag,
               least, most, given.value);
    return number;
}

static void set_entities(options *parsed, argument given) {
    /* The sweep needs one entity with the component and one without. */
    const uint64_t least = parsed->action == CROSSOVER ? 2 : 1;
    parsed->chosen.entities = (size_t)number_in(given, least, MAX_ENTITIES);
}

static void set_rounds(options *parsed, argument given) {
    parsed->chosen.rounds = (size_t)number_in(given, 1, MAX_ROUNDS);
    parsed->chosen.full_rounds = true;
}

static void set_seed(options *parsed, argument given) {
    parsed->chosen.seed = number_in(given, 0, UINT64_MAX);
}

static void set_components(options *parsed, argument given) {
    parsed->chosen.payloads = (size_t)number_in(given, 1, MAX_PAYLOADS);
}

static void set_size(options *parsed, argument given) {
    parsed->chosen.payload_size = (size_t)number_in(given, 1, MAX_PAYLOAD_SIZE);
}

static void set_layouts(options *parsed, argument given) {
    enter_layouts(&parsed->entries, given.value);
}

static void set_workloads(options *parsed, argument given) {
    enter_workloads(&parsed->entries, given.value);
}

static void set_format(options *parsed, argument given) {
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_CSV] = "csv", [FORMAT_JSON] = "json"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(given.value, names[i]) != 0) continue;
        parsed->format = (sheet_format)i;
        return;
    }
    refuse("%s takes table, csv or json, not '%s'", given.flag, given.value);
}

typedef enum flag_scope { ANY_COMMAND, NOT_CROSSOVER, CROSSOVER_ONLY } flag_scope;

typedef struct flag {
    const char *name;
    void (*set)(options *parsed, argument given);
    flag_scope scope;
} flag;

static const flag flags[] = {
    {"--entities", set_entities, ANY_COMMAND},
    {"--rounds", set_rounds, ANY_COMMAND},
    {"--seed", set_seed, ANY_COMMAND},
    {"--format", set_format, ANY_COMMAND},
    {"--layout", set_layouts, NOT_CROSSOVER},
    {"--workload", set_workloads, NOT_CROSSOVER},
    {"--components", set_components, CROSSOVER_ONLY},
    {"--size", set_size, CROSSOVER_ONLY},
};

static const char *const command_words[] = {
    [CLIFFS] = "cliffs", [CROSSOVER] = "crossover", [TRIAL] = "trial"};

/* COMPARE, which needs no word, for any other. */
static command command_named(const char *word) {
    for (size_t i = 0; i < COUNT_OF(command_words); i++)
        if (command_words[i] && strcmp(word, command_words[i]) == 0) return (command)i;
    return COMPARE;
}

static const flag *find_flag(const char *word) {
    const size_t length = strcspn(word, "=");
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (strlen(flags[i].name) == length && strncmp(flags[i].name, word, length) == 0)
            return &flags[i];
    if (command_named(word) != COMPARE) refuse("'%s' must come first, and once", word);
    refuse("unknown %s '%s'", word[0] == '-' ? "option" : "command", word);
}

/* Returns how many words it took. */
static int parse_flag(options *parsed, char **words) {
    const flag *known = find_flag(words[0]);
    const bool sweeping = parsed->action == CROSSOVER;
    if (known->scope == NOT_CROSSOVER && sweeping) refuse("crossover takes no %s", known->name);
    if (known->scope == CROSSOVER_ONLY && !sweeping) refuse("only crossover takes %s", known->name);

    const char *equals = strchr(words[0], '=');
    const char *value = equals ? equals + 1 : words[1];
    if (!value) refuse("%s needs a value", known->name);
    known->set(parsed, (argument){known->name, value});
    return equals ? 1 : 2;
}

static void turn_to_check(options *parsed) {
    if (parsed->action != COMPARE) refuse("%s takes no --check", command_words[parsed->action]);
    parsed->action = CHECK;
    if (!parsed->chosen.full_rounds) parsed->chosen.rounds = CHECK_ROUNDS;
    parsed->chosen.full_rounds = true;
}

/* Unless some were named: all for a list or a check, the cliffs for their command, else the rest.
 */
static void settle_workloads(options *parsed) {
    lineup *entries = &parsed->entries;
    const bool climbing = parsed->action == CLIFFS;
    for (size_t i = 0; climbing && i < entries->workload_count; i++)
        if (!entries->workloads[i]->cliff) refuse("'%s' is no cliff", entries->workloads[i]->name);
    if (entries->workload_count) return;
    for (size_t i = 0; workload_at(i); i++)
        if (parsed->action == LIST || parsed->action == CHECK || workload_at(i)->cliff == climbing)
            enter_workloads(entries, workload_at(i)->name);
}

options parse_options(int argc, char **argv) {
    options parsed = {.action = argc > 1 ? command_named(argv[1]) : COMPARE, .chosen = defaults};
    bool checking = false;
    bool listing = false;
    for (int at = parsed.action == COMPARE ? 1 : 2; at < argc;) {
        if (strcmp(argv[at], "--help") == 0 || strcmp(argv[at], "-h") == 0)
            return (options){.action = HELP};
        if (strcmp(argv[at], "--list") == 0) {
            listing = true;
            at++;
        } else if (strcmp(argv[at], "--check") == 0) {
            checking = true;
            at++;
        } else {
            at += parse_flag(&parsed, &argv[at]);
        }
    }
    if (checking) turn_to_check(&parsed);
    if (listing) parsed.action = LIST;
    if (!parsed.entries.layout_count) enter_layouts(&parsed.entries, NULL);
    settle_workloads(&parsed);
    return parsed;
}
