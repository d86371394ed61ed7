# Rollback and the hash.
often_sources += files(
  'capture.c',
  'encode.c',
  'hash.c',
  'image.c',
  'install.c',
  'patch.c',
)
seldom_sources += files('snapshot.c')

# A diff.
seldom_sources += files('compare.c', 'diff.c', 'difference.c')

# A save.
seldom_sources += files('save.c', 'sink.c', 'write.c')

# A load.
seldom_sources += files(
  'arrange.c',
  'contents.c',
  'decode.c',
  'layout.c',
  'load.c',
  'reader.c',
  'slots.c',
  'verify.c',
)
