/** @file
 * kith for C++17: worlds, entities, queries, systems and observers by their types. It is only
 * headers, on the C interface, which it includes. docs/cpp.md is its guide. */
#ifndef KITH_HPP
#define KITH_HPP

#include <kith/cpp/world.hpp>

#endif
