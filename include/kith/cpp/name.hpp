/** @file
 * The names of C++ classes, without RTTI, and the same whichever compiler spells them. It is all
 * private. */
#ifndef KITH_CPP_NAME_HPP
#define KITH_CPP_NAME_HPP

#include <stddef.h>

/** @cond PRIVATE */
extern "C++" {

namespace kith::detail {

/* The compiler's name for this function, which has `T` somewhere in it. */
template <class T> constexpr const char *signature() {
#ifdef _MSC_VER
    return __FUNCSIG__;
#else
    return __PRETTY_FUNCTION__;
#endif
}

constexpr size_t length_of(const char *text) {
    size_t length = 0;
    while (text[length]) length++;
    return length;
}

/* The length of `word` if `text` begins with it; else 0. */
constexpr size_t starts_with(const char *text, const char *word) {
    size_t length = 0;
    while (word[length] && word[length] == text[length]) length++;
    return word[length] ? 0 : length;
}

constexpr bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

constexpr bool is_in_a_word(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/* A stretch of a compiler's text. */
struct excerpt {
    const char *begin, *end;
};

/* The signature for `double` shows where the type lies in any other. */
constexpr excerpt type_in(const char *given) {
    const char *const known = signature<double>();
    size_t before = 0;
    while (!starts_with(known + before, "double")) before++;
    const size_t after = length_of(known + before + length_of("double"));
    return {given + before, given + length_of(given) - after};
}

/* Words of one compiler or library, and what stands for them here. */
struct synonym {
    const char *theirs = "", *ours = "";
};

constexpr synonym synonym_at(const char *text, bool shows_local_scopes) {
    const char *const unnamed = shows_local_scopes ? "(unnamed)::" : "";
    // clang-format off
    const synonym all[] = {
        {"struct", ""}, {"class", ""}, {"union", ""}, {"enum", ""},
        {"__cxx11::", ""}, {"__1::", ""}, {"__ndk1::", ""},
        {"{anonymous}::", unnamed}, {"(anonymous namespace)::", unnamed},
        {"`anonymous namespace'::", unnamed}, {"`anonymous-namespace'::", unnamed},
        {"short int", "short"}, {"short unsigned int", "unsigned short"},
        {"long int", "long"}, {"long unsigned int", "unsigned long"},
        {"long long unsigned int", "unsigned long long"}, {"__int64", "long long"},
        {"false", "0"}, {"true", "1"}};
    // clang-format on
    for (const synonym &each : all) {
        const size_t length = *each.theirs == *text ? starts_with(text, each.theirs) : 0;
        if (length && !(is_in_a_word(text[length - 1]) && is_in_a_word(text[length]))) return each;
    }
    return {};
}

/* A name that is being written. With no room it only counts the most that it would have held. */
template <size_t room> class spelling {
  public:
    constexpr const char *text() const {
        return letters;
    }
    constexpr size_t longest() const {
        return most;
    }

    /* A space is written only where it parts two words. */
    constexpr void add(const char *word, size_t size) {
        if (size && is_in_a_word(last) && is_in_a_word(*word)) put(' ');
        for (size_t i = 0; i < size; i++) put(word[i]);
    }
    constexpr void add(const char *word) {
        add(word, length_of(word));
    }

    /* Local scopes are unnamed namespaces, and the functions that gcc names before their classes.
     */
    constexpr void add_type(excerpt type, bool shows_local_scopes) {
        const size_t start = length;
        for (size_t depth = 0; type.begin < type.end;) {
            const char *const at = type.begin;
            const size_t scope_end = starts_with(at, ")::") + starts_with(at, ") const::");
            if (scope_end && !depth && !shows_local_scopes) {
                while (length > start) put_at(--length, '\0');
                last = '\0';
                type.begin += scope_end;
            } else {
                if (*at == '<') depth++;
                if (*at == '>') depth--;
                type.begin += add_token(at, shows_local_scopes);
            }
        }
    }

  private:
    /* Returns how much of the text it has read. A number goes without its suffix. */
    constexpr size_t add_token(const char *text, bool shows_local_scopes) {
        const synonym known = synonym_at(text, shows_local_scopes);
        add(known.ours);
        if (*known.theirs) return length_of(known.theirs);
        size_t size = 1;
        while (is_in_a_word(*text) && is_in_a_word(text[size])) size++;
        size_t digits = 0;
        while (is_digit(text[digits])) digits++;
        if (*text != ' ') add(text, digits ? digits : size);
        return size;
    }
    constexpr void put_at(size_t place, char letter) {
        if (place < room) letters[place] = letter;
    }
    constexpr void put(char letter) {
        put_at(length++, last = letter);
        most = length > most ? length : most;
    }

    char letters[room + 1] = {};
    size_t length = 0, most = 0;
    char last = '\0';
};

/* Runs `Writer::write` twice: to count, and then with room. */
template <class Writer, size_t room = 0> constexpr spelling<room> spell() {
    spelling<room> name;
    Writer::write(name);
    return name;
}

/* Static, since gcc makes an inline variable a symbol that keeps its module from being unloaded. */
template <class Writer> static constexpr auto spelled = spell<Writer, spell<Writer>().longest()>();

/* Writes kith_type_desc::class_name. */
template <class T> struct class_name {
    template <class Name> static constexpr void write(Name &name) {
        name.add_type(type_in(signature<T>()), true);
    }
};

} // namespace kith::detail
}
/** @endcond */

#endif
