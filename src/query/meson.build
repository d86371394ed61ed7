often_sources += files(
  'changes/digest.c',
  'changes/tracker.c',
  'changes/watcher.c',
  'compile/plan.c',
  'graph/traverse.c',
  'match/search.c',
  'order/index.c',
  'run/cursor.c',
  'run/driver.c',
  'run/join.c',
)

seldom_sources += files(
  'changes/by_table.c',
  'compile/compile.c',
  'compile/sort_key.c',
  'compile/variables.c',
  'graph/walker.c',
  'match/cache.c',
  'order/depth.c',
  'order/order.c',
  'registry.c',
  'run/candidates.c',
  'text/mistake.c',
  'text/parse.c',
  'text/print.c',
  'text/syntax.c',
)

vector_sources += files(
  'run/block.c',
  'run/resolver.c',
)
