scene_sources = files(
  'format.c',
  'handles.c',
  'mistake.c',
  'pool.c',
  'read/base.c',
  'read/build.c',
  'read/cycles.c',
  'read/draft.c',
  'read/encoding.c',
  'read/expand.c',
  'read/file.c',
  'read/fill.c',
  'read/fragment.c',
  'read/inherit.c',
  'read/lookup.c',
  'read/nearest.c',
  'read/outline.c',
  'read/parse.c',
  'read/part.c',
  'read/partners.c',
  'read/read.c',
  'read/syntax.c',
  'read/value.c',
  'write/compose.c',
  'write/number.c',
  'write/parts.c',
  'write/printer.c',
  'write/roster.c',
  'write/value.c',
  'write/write.c',
)

scene_lib = library(
  'kith-scene',
  scene_sources,
  c_args: strict_args + ['-DKITH_SCENE_BUILDING'],
  dependencies: [kith_dep, jansson_dep],
  kwargs: optional_library_with,
)

scene_dep = declare_dependency(link_with: scene_lib, dependencies: kith_dep)
meson.override_dependency('kith-scene', scene_dep)
