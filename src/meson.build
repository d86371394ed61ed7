subdir('base')
subdir('storage')
subdir('query')
subdir('world')

# xxHash is inlined into one file, so only its header is needed, and nothing of it leaks.
xxhash_dep = dependency('libxxhash', version: '>=0.8.0', include_type: 'system')
xxhash_header_dep = xxhash_dep.partial_dependency(compile_args: true, includes: true)

private_includes = include_directories('.')
link_kind_args = get_option('default_library') == 'static' ? ['-DKITH_STATIC'] : []

kith_lib = library(
  'kith',
  base_sources + storage_sources + query_sources + world_sources,
  c_args: strict_args + link_kind_args + ['-DKITH_BUILDING'],
  include_directories: [public_includes, private_includes],
  dependencies: xxhash_header_dep,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: not meson.is_subproject(),
)

kith_dep = declare_dependency(
  link_with: kith_lib,
  include_directories: public_includes,
  compile_args: link_kind_args,
)
meson.override_dependency('kith', kith_dep)

