# The tests ration threads by standing between the library and pthreads.
wrap_args = ['-Wl,--wrap=pthread_create', '-Wl,--wrap=pthread_join']
if host_machine.system() == 'windows' or not cc.has_multi_link_arguments(wrap_args)
  warning('The thread tests need pthreads and a linker with --wrap, and are left out.')
  subdir_done()
endif

thread_test_sources = files(
  '../support/heap.c',
  'busy_test.c',
  'changed_test.c',
  'depth_test.c',
  'determinism_test.c',
  'error_test.c',
  'memory_test.c',
  'nesting_test.c',
  'pool_test.c',
  'rig/colony.c',
  'rig/crew.c',
  'rig/fixture.c',
  'rig/runner.c',
  'rig/values.c',
  'visit_test.c',
)

# The library's objects are linked in directly, since --wrap does not reach into a shared library.
kith_thread_tests = executable(
  'kith-thread-tests',
  thread_test_sources,
  objects: kith_lib.extract_all_objects(recursive: true),
  c_args: strict_args + [
    '-DKITH_STATIC',
    '-D_POSIX_C_SOURCE=200809L',
    '-DTHREADED=@0@'.format(get_option('threads').to_int()),
  ],
  link_args: wrap_args,
  include_directories: [public_includes, include_directories('..')],
  implicit_include_directories: false,
  dependencies: dependency('threads'),
)

test('kith-thread-tests', kith_thread_tests, suite: 'threads', timeout: 300)
