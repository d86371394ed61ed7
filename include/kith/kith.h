/** @file
 * All of kith, an archetype ECS. */
#ifndef KITH_H
#define KITH_H

#include <kith/allocator.h>
#include <kith/binding.h>
#include <kith/bulk.h>
#include <kith/copy.h>
#include <kith/entity.h>
#include <kith/error.h>
#include <kith/export.h>
#include <kith/handle.h>
#include <kith/iter.h>
#include <kith/language.h>
#include <kith/lookup.h>
#include <kith/member.h>
#include <kith/module.h>
#include <kith/name.h>
#include <kith/object.h>
#include <kith/observer.h>
#include <kith/parallel.h>
#include <kith/query.h>
#include <kith/queue.h>
#include <kith/relation.h>
#include <kith/save.h>
#include <kith/snapshot.h>
#include <kith/system.h>
#include <kith/tool.h>
#include <kith/type.h>
#include <kith/typed.h>
#include <kith/world.h>

#endif
