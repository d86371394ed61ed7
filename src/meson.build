# No frame spends much time in the seldom ones, so a build for speed makes those small instead.
often_sources = []
seldom_sources = []
subdir('base')
subdir('storage')
subdir('query')
subdir('world')
subdir('schedule')
subdir('state')
kith_sources = often_sources + seldom_sources

# xxHash is inlined into one file, so only its header is needed. A pkg-config dependency, even a
# partial one, would be listed in kith.pc, so that kind is reduced to its folder.
xxhash_dep = dependency('libxxhash', version: '>=0.8.0', fallback: ['xxhash', 'xxhash_dep'])
if xxhash_dep.type_name() == 'pkgconfig'
  xxhash_includes = include_directories(xxhash_dep.get_variable('includedir'), is_system: true)
  xxhash_dep = declare_dependency(include_directories: xxhash_includes)
endif

threads_dep = get_option('threads') ? dependency('threads') : dependency('', required: false)
thread_args = threads_dep.found() ? [] : ['-DKITHI_NO_THREADS']

private_includes = include_directories('.')
is_static = get_option('default_library') == 'static'
link_kind_args = is_static ? ['-DKITH_STATIC'] : []

# No loop here gains from -O3, which would only make the library a tenth larger.
is_for_speed = get_option('optimize') or get_option('optimization') in ['2', '3']
no_asserts = get_option('optimize') ? ['b_ndebug=true'] : []
compiled_with = {
  'c_args': strict_args + link_kind_args + thread_args + ['-DKITH_BUILDING'],
  'include_directories': [public_includes, private_includes],
  'dependencies': [xxhash_dep.partial_dependency(compile_args: true, includes: true), threads_dep],
  'gnu_symbol_visibility': 'hidden',
}

seldom_lib = static_library(
  'kith-seldom',
  seldom_sources,
  kwargs: compiled_with,
  override_options: no_asserts + (is_for_speed ? ['optimization=s'] : []),
  pic: get_option('b_staticpic') or not is_static,
  build_by_default: false,
)

kith_lib = library(
  'kith',
  often_sources,
  objects: seldom_lib.extract_all_objects(recursive: false),
  kwargs: compiled_with,
  override_options: no_asserts + (is_for_speed ? ['optimization=2'] : []),
version: meson.project_version(),
  # An engine that embeds a shared kith needs it at run time.
  install: not (meson.is_subproject() and is_static),
)

kith_dep = declare_dependency(
  link_with: kith_lib,
  include_directories: public_includes,
  compile_args: link_kind_args,
  dependencies: threads_dep.partial_dependency(link_args: true),
)
meson.override_dependency('kith', kith_dep)
