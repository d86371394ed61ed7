query_sources = files(
  'cache.c',
  'changed.c',
  'check.c',
  'cursor.c',
  'driver.c',
  'order.c',
  'paths.c',
  'plan.c',
  'probe.c',
  'replay.c',
  'stretch.c',
)
