/** @file
 * The names of C++ classes, without RTTI. It is all private. */
#ifndef KITH_CLASS_NAME_HPP
#define KITH_CLASS_NAME_HPP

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

constexpr bool is_in_a_word(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

template <size_t room> struct spelling { char text[room]; };

/* The type in a signature, without what compilers differ in: the spaces that part no words, and
 * MSVC's keywords. The signature for `double` shows where the type lies. */
template <size_t room> constexpr spelling<room> spell(const char *given) {
    const char *const known = signature<double>();
    size_t at = 0;
    while (!starts_with(known + at, "double")) at++;
    const size_t end = length_of(given) - length_of(known + at + length_of("double"));

    spelling<room> name{};
    for (size_t length = 0; at < end;) {
        const bool follows_a_word = length && is_in_a_word(name.text[length - 1]);
        const char *const rest = given + at;
        const size_t keyword = starts_with(rest, "struct ") + starts_with(rest, "class ") +
                               starts_with(rest, "union ") + starts_with(rest, "enum ");
        if (keyword && !follows_a_word) {
            at += keyword;
        } else {
            if (*rest != ' ' || (follows_a_word && is_in_a_word(rest[1])))
                name.text[length++] = *rest;
            at++;
        }
    }
    return name;
}

/* Static, since gcc makes an inline variable a symbol that keeps its module from being unloaded. */
template <class T>
static constexpr auto class_name =
    spell<length_of(signature<T>()) + sizeof "double" - length_of(signature<double>())>(
        signature<T>());

} // namespace kith::detail
}
/** @endcond */

#endif
