/* The harbour's systems and observers. */
#ifndef KITH_TESTS_HARBOUR_RULES_H
#define KITH_TESTS_HARBOUR_RULES_H

#include <kith/world.h>

/* They find these by name: the roots `port-0` to `port-4`, and the prefab `yard/ship`. */
enum { PORTS = 5, PORT_NAME_SIZE = sizeof "port-0" };

const char *port_name(char name[PORT_NAME_SIZE], uint32_t number);

void add_harbour_rules(kith_world *world);

#endif
