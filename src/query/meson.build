often_sources += files(
  'cache.c',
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
  'check.c',
  'plan.c',
)
