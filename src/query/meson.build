often_sources += files(
  'changed.c',
  'cursor.c',
  'driver.c',
  'order.c',
  'paths.c',
  'probe.c',
  'replay.c',
  'stretch.c',
)

seldom_sources += files(
  'cache.c',
  'check.c',
  'plan.c',
)
