often_sources += files('step.c')

seldom_sources += files(
  'module.c',
  'parallel.c',
  'play.c',
  'system.c',
)
