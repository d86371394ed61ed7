# The tests of outages stand between the libraries and these sources of memory.
robust_wraps = ['-Wl,--wrap=calloc', '-Wl,--wrap=kithi_arena_take']
if not cc.has_multi_link_arguments(robust_wraps)
  warning('The robustness tests need a linker with --wrap, and are left out.')
  subdir_done()
endif

robust_args = strict_args + posix_args + ['-DKITH_STATIC']
robust_includes = [public_includes, private_includes, include_directories('..')]
robust_deps = [criterion_dep, jansson_dep, system_deps]
robust_rig = files(
  '../state/rig/bytes.c',
  'rig/arguments.c',
  'rig/calls.c',
  'rig/cast.c',
  'rig/listener.c',
  'rig/props.c',
)
robust_objects = [
  kith_tests.extract_objects(support_sources),
  scene_lib.extract_all_objects(recursive: false),
]
headers_arg = '-DHEADERS_FOLDER="@0@"'.format(meson.project_source_root() / 'include/kith')

robust_tests = executable(
  'kith-robust-tests',
  robust_rig,
  'limit_test.c',
  'misuse_test.c',
  'order_outage_test.c',
  'outage_test.c',
  'place_test.c',
  'rig/places.c',
  'roll_test.c',
  'scene_outage_test.c',
  'search_outage_test.c',
  'text_test.c',
  objects: robust_objects + [
    kith_lib.extract_all_objects(recursive: true),
    scene_tests.extract_objects('stage.c'),
  ],
  c_args: robust_args + headers_arg,
  link_args: robust_wraps,
  include_directories: robust_includes,
  dependencies: robust_deps,
)

low_limits = ['-DKITHI_SLOT_LIMIT=200', '-DKITHI_TABLE_LIMIT=64']

# Only the sources that name a limit are compiled again.
limited_sources = []
grep_limits = ['grep', '-rlE', 'KITHI_(SLOT|TABLE)_LIMIT', meson.project_source_root() / 'src']
foreach path : run_command(grep_limits, check: true).stdout().strip().split('\n')
  if path.endswith('.c')
    limited_sources += path
  else
    assert(path.endswith('/id.h'), path + ' names a limit, which only a source can have lowered')
  endif
endforeach

# A second entry for a source in compile_commands.json would have it linted twice.
copier = generator(find_program('cp'), arguments: ['@INPUT@', '@OUTPUT@'], output: '@PLAINNAME@')
copied_sources = copier.process(limited_sources, preserve_path_from: meson.project_source_root() / 'src')

cramped_lib = static_library(
  'kith-cramped',
  copied_sources,
  kwargs: compiled_with + {'c_args': compiled_with['c_args'] + low_limits},
)

# From an archive, the linker takes only the objects that the program does not have.
kith_archive = static_library('kith-archive', objects: kith_lib.extract_all_objects(recursive: true))

cramped_tests = executable(
  'kith-cramped-tests',
  'cramped_test.c',
  objects: robust_objects + robust_tests.extract_objects(robust_rig),
  link_whole: cramped_lib,
  link_with: kith_archive,
  c_args: robust_args + low_limits,
  include_directories: robust_includes,
  dependencies: robust_deps,
)

# They make their temporary files in the working folder.
foreach program : [robust_tests, cramped_tests]
  test(program.name(), program, workdir: meson.current_build_dir(), suite: 'robust', timeout: 300)
endforeach
