query_test_sources = files(
  'batch_test.c',
  'changed_arrival_test.c',
  'changed_test.c',
  'depth_test.c',
  'from_test.c',
  'lifetime_test.c',
  'loop_test.c',
  'match_test.c',
  'moving_columns_test.c',
  'via_test.c',
  'wildcard_test.c',
)
