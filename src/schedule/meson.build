schedule_sources = files(
  'parallel.c',
  'play.c',
  'step.c',
  'system.c',
  'work.c',
)
