query_test_sources = files(
  'changed_arrival_test.c',
  'changed_test.c',
  'lifetime_test.c',
  'match/match_test.c',
  'order/depth_test.c',
  'run/batch_test.c',
  'run/from_test.c',
  'run/loop_test.c',
  'run/moving_columns_test.c',
  'run/via_test.c',
  'run/wildcard_test.c',
)
