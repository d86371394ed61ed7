/* What the parser and the printer of queries agree on. docs/query-text.md has the grammar. */
#ifndef KITHI_QUERY_TEXT_SYNTAX_H
#define KITHI_QUERY_TEXT_SYNTAX_H

#include "query/query.h"

/* The most bytes of a name or a path as it is written, with any quotes. The printer falls back on
 * numbers for a longer one, so whatever it prints is within KITH_MAX_QUERY_TEXT. */
enum { KITHI_LONGEST_WORD = 255 };

/* Lists of words are strings with a space after each word, so they need no relocations. */
#define KITHI_BUILT_INS "ChildOf Disabled Prefab IsA "     /* from KITH_CHILD_OF on */
#define KITHI_WILDCARDS "#object #entity * #any _ "        /* from KITH_ANY_OBJECT on, and `_` */
#define KITHI_ACCESSES "default in inout none out filter " /* by kith_access, and two synonyms */
#define KITHI_FLAGS "self up via cascade desc "

/* The place in a list of the word that is these `length` bytes; negative if it is not there. */
int kithi_find_word(const char *list, const char *word, size_t length);

/* The word at a place of a list. It ends at a space. */
const char *kithi_word_at(const char *list, size_t place);

/* Whether text begins with a curly quote, a dash, a special space or the like. */
bool kithi_is_typographic(const char *text);

/* Whether text begins with a name that needs no quotes. */
bool kithi_begins_name(const char *text);

/* How many of the first bytes can be part of such a name, or of a path of them. */
size_t kithi_name_length(const char *text);

/* The number of the variable with this name, or KITH_MAX_VARS. */
size_t kithi_var_named(const kithi_var_names *names, const char *name);

/* How a term whose access is the default treats inherited values. */
typedef enum kithi_inheritance {
    KITHI_NOTHING_TO_INHERIT,
    KITHI_SEES_INHERITED,
    KITHI_WRITES_OWN /* it is a column of values */
} kithi_inheritance;

kithi_inheritance kithi_inheritance_of(const kithi_store *store, const kith_term *term);

/* The first term at which flecs would give these terms another meaning than kith does; `count` if
 * that is because none is about the visited entity; KITHI_NONE if they agree. Such text needs
 * `#all`. `joined` has the terms that come after a `||`. */
uint32_t kithi_find_disagreement(const kith_term *terms, uint32_t count, uint32_t joined);

#endif
