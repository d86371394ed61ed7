often_sources += files(
  'step.c',
  'work.c',
)

seldom_sources += files(
  'module.c',
  'parallel.c',
  'play.c',
  'system.c',
)
