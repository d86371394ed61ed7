often_sources += files(
  'step.c',
  'work.c',
)

seldom_sources += files(
  'parallel.c',
  'play.c',
  'system.c',
)
