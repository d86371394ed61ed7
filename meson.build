project(
  'kith',
  'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=0.63.0',
  default_options: [
    'c_std=c11',
    'warning_level=3',
    'buildtype=release',
    'b_ndebug=if-release',
    'default_library=static',
  ],
)

cc = meson.get_compiler('c')
fs = import('fs')

# Given to each target, never to the project: an engine's flags stay its own.
strict_args = cc.get_supported_arguments(
  '-Wconversion',
  '-Wsign-conversion',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wcast-qual',
  '-Wdouble-promotion',
  '-Wformat=2',
  '-Wundef',
  '-Wvla',
  '-Wwrite-strings',
)

public_includes = include_directories('include')
subdir('src')

jansson_dep = dependency(
  'jansson',
  version: '>=2.11',
  required: get_option('scene'),
  allow_fallback: true, # on an engine's wrap, which meson would pass over while `scene` is auto
  include_type: 'system',
)
if jansson_dep.found()
  subdir('src/scene')
endif

has_replica = get_option('replica').allowed()
if has_replica
  subdir('src/replica')
endif

# Unasked, it is built only from what is at hand, and its look-up is not one that an engine may
# want to override later. It is no feature, which -Dauto_features=enabled would make a requirement.
inspect_needs = [dependency('', required: false)]
with_microhttpd = {'version': '>=0.9.71', 'include_type': 'system'}
if get_option('inspect') == 'enabled'
  inspect_needs = [
    dependency('libmicrohttpd', kwargs: with_microhttpd),
    dependency('jansson', version: '>=2.11', include_type: 'system'),
  ]
elif get_option('inspect') == 'auto' and jansson_dep.found()
  at_hand = {'method': 'pkg-config', 'required': false, 'allow_fallback': false}
  inspect_needs = [dependency('libmicrohttpd', kwargs: with_microhttpd + at_hand), jansson_dep]
endif
has_inspect = inspect_needs[0].found()
if has_inspect
  subdir('src/inspect')
endif

optional_libraries = {'scene': 'JSON scenes', 'replica': 'Replication', 'inspect': 'An inspector'}

if not meson.is_subproject()
  pkgconfig = import('pkgconfig')
  pkgconfig.generate(
    kith_lib,
    description: 'An archetype entity component system',
    extra_cflags: link_kind_args,
  )
  absent_headers = []
  foreach name, purpose : optional_libraries
    if is_variable(name + '_lib')
      pkgconfig.generate(get_variable(name + '_lib'), description: purpose + ' for kith', requires: kith_lib)
    else
      absent_headers += name + '.h'
    endif
  endforeach
  install_subdir('include/kith', install_dir: get_option('includedir'), exclude_files: absent_headers)
  subdir('cmake')
endif

# For the tests and the benchmark. Under the first alone, macOS hides mkdtemp() and NetBSD symlink().
posix_args = ['-D_POSIX_C_SOURCE=200809L', '-D_DARWIN_C_SOURCE', '-D_NETBSD_SOURCE']

# The programs around the library are not written for unity builds.
is_library_only = meson.is_subproject() or get_option('unity') == 'on'

has_examples = get_option('examples').disable_auto_if(is_library_only).allowed()
has_bench = get_option('bench').disable_auto_if(is_library_only).allowed()
if has_examples or has_bench
  subdir('examples/towers/game')
endif
if has_examples
  subdir('examples')
endif
if has_bench
  subdir('bench')
endif

tests_option = get_option('tests').disable_auto_if(is_library_only)
criterion_dep = dependency('criterion', required: tests_option, include_type: 'system')
if tests_option.allowed()
  subdir('tests/threads')
  subdir('tests/fuzz')
  subdir('tests')
endif
if criterion_dep.found()
  if jansson_dep.found()
    subdir('tests/scene')
    subdir('tests/robust')
  endif
  if has_replica
    subdir('tests/replica')
  endif
  if has_inspect
    subdir('tests/inspect')
  endif
  subdir('tests/cpp')
  subdir('tests/docs')
  subdir('tests/embedding')
endif
