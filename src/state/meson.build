often_sources += files(
  'hash.c',
  'install.c',
  'snapshot/capture.c',
)

seldom_sources += files(
  'diff/compare.c',
  'diff/diff.c',
  'element.c',
  'image.c',
  'save/arrange.c',
  'save/contents.c',
  'save/decode.c',
  'save/layout.c',
  'save/load.c',
  'save/one_value.c',
  'save/reader.c',
  'save/save.c',
  'save/verify.c',
  'sink.c',
  'snapshot/snapshot.c',
)
