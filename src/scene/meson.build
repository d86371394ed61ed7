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
  'read/number.c',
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
  include_directories: private_includes,
  dependencies: [kith_dep, jansson_dep],
  override_options: own_options + (get_option('optimize') ? ['optimization=3'] : []),
  gnu_symbol_visibility: 'hidden',
  kwargs: released_with,
  # An engine builds it only by linking it, unless it is shared and so installed.
  build_by_default: not meson.is_subproject(),
)

scene_dep = declare_dependency(link_with: scene_lib, dependencies: kith_dep)
meson.override_dependency('kith-scene', scene_dep)
