often_sources += files(
  'changed.c',
  'compile/compile.c',
  'compile/plan.c',
  'compile/sort_key.c',
  'graph/traverse.c',
  'graph/walker.c',
  'match/cache.c',
  'match/search.c',
  'order/depth.c',
  'order/index.c',
  'order/order.c',
  'run/cursor.c',
  'run/driver.c',
  'run/join.c',
)

seldom_sources += files(
  'compile/variables.c',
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
