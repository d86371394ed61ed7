often_sources += files(
  'arena.c',
  'array.c',
  'hash.c',
  'heap.c',
  'map.c',
  'pages.c',
  'pieces.c',
  'sort.c',
)

seldom_sources += files(
  'clock.c',
  'disk_posix.c',
  'disk_windows.c',
  'file.c',
  'hasher.c',
  'list.c',
  'text.c',
  'thread.c',
  'thread_pool.c',
)
