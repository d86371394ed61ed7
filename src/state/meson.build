often_sources += files(
  'encode.c',
  'hash.c',
  'image.c',
  'install.c',
  'patch.c',
  'snapshot.c',
)

seldom_sources += files(
  'arrange.c',
  'contents.c',
  'decode.c',
  'diff.c',
  'difference.c',
  'layout.c',
  'load.c',
  'reader.c',
  'save.c',
  'sink.c',
  'slots.c',
  'verify.c',
  'write.c',
)
