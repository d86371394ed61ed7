base_test_sources = files(
  'arena_test.c',
  'bitset_test.c',
  'map_test.c',
  'order_test.c',
  'pieces_test.c',
  'text_test.c',
)
