query_sources = files(
  'cache.c',
  'changed.c',
  'check.c',
  'cursor.c',
  'driver.c',
  'order.c',
  'plan.c',
  'probe.c',
  'stretch.c',
)
