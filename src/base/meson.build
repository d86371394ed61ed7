base_sources = files(
  'arena.c',
  'array.c',
  'clock.c',
  'hash.c',
  'heap.c',
  'list.c',
  'map.c',
  'pages.c',
  'sort.c',
  'text.c',
  'thread.c',
  'thread_pool.c',
)
