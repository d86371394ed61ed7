often_sources += files(
  'decode.c',
  'encode.c',
  'hash.c',
  'image.c',
  'install.c',
  'patch.c',
  'sink.c',
  'snapshot.c',
)

seldom_sources += files(
  'arrange.c',
  'contents.c',
  'diff.c',
  'difference.c',
  'layout.c',
  'load.c',
  'reader.c',
  'save.c',
  'verify.c',
  'write.c',
)
