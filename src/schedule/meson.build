often_sources += files('step.c')

seldom_sources += files(
  'module.c',
  'order.c',
  'parallel.c',
  'play.c',
  'registry.c',
  'timer.c',
)
