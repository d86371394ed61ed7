query_sources = files(
  'cache.c',
  'check.c',
  'cursor.c',
  'plan.c',
)
