often_sources += files(
  'parallel.c',
  'step.c',
)

seldom_sources += files(
  'module.c',
  'play.c',
  'system.c',
)
