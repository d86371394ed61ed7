/* Everything that a test of snapshots and saves needs. */
#ifndef KITH_TESTS_STATE_RIG_H
#define KITH_TESTS_STATE_RIG_H

#include "bytes.h"
#include "differences.h"
#include "portrait.h"
#include "rewind.h"
#include "sheet.h"
#include "town.h"
#include "twin.h"

#include "support/support.h"

#endif
