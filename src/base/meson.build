often_sources += files(
  'arena.c',
  'bitset.c',
  'hash.c',
  'heap.c',
  'list.c',
  'map.c',
  'paged.c',
  'sort.c',
)

seldom_sources += files(
  'array.c',
  'clock.c',
  'disk_posix.c',
  'disk_windows.c',
  'file.c',
  'hasher.c',
  'pages.c',
  'pieces.c',
  'text.c',
  'thread.c',
  'thread_pool.c',
)
