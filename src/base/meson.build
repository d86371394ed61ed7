often_sources += files(
  'bitset.c',
  'hash.c',
  'heap.c',
  'map.c',
  'sort.c',
)

seldom_sources += files(
  'arena.c',
  'array.c',
  'clock.c',
  'disk_posix.c',
  'disk_windows.c',
  'file.c',
  'hasher.c',
  'list.c',
  'paged.c',
  'pages.c',
  'pieces.c',
  'text.c',
  'thread.c',
  'thread_pool.c',
)
