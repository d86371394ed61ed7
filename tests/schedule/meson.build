schedule_test_sources = files(
  'claim_test.c',
  'lifetime_test.c',
  'memory_test.c',
  'module_test.c',
  'owed_time_test.c',
  'phase_test.c',
  'play_test.c',
  'system_test.c',
  'unwind_test.c',
)
