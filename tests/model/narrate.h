/* A run in words, for the report of a failure. An alias is written as `e7`. */
#ifndef KITH_TESTS_NARRATE_H
#define KITH_TESTS_NARRATE_H

#include "model/script.h"

typedef struct Words {
    char text[512];
} Words;

/* Each is good until the end of the statement. SPELL() takes an entity or an id. */
#define SPELL(alias) (spell(alias).text)
#define SPELL_QUERY(desc) (spell_query(desc).text)
#define SPELL_CALL(call) (spell_call(call).text)

/* Prints a line if `narrating` is set; otherwise its arguments are not evaluated. */
#define NARRATE(...) (narrating ? narrate(__VA_ARGS__) : (void)0)

extern bool narrating;

__attribute__((format(printf, 1, 2))) void narrate(const char *format, ...);

Words spell(uint64_t alias);
Words spell_query(const kith_query_desc *desc);
Words spell_call(const Call *call);

#endif
