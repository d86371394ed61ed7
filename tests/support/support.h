/* Everything that a test of the public interface needs. Start with fixture.h. */
#ifndef KITH_TESTS_SUPPORT_H
#define KITH_TESTS_SUPPORT_H

#include "support/changes.h"
#include "support/components.h"
#include "support/events.h"
#include "support/expect.h"
#include "support/fixture.h"
#include "support/heap.h"
#include "support/ledger.h"
#include "support/matches.h"
#include "support/relations.h"
#include "support/reports.h"
#include "support/trace.h"

#endif
