base_sources = files(
  'arena.c',
  'array.c',
  'hash.c',
  'heap.c',
  'list.c',
  'map.c',
  'pages.c',
  'sort.c',
  'text.c',
)
