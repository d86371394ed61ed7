runner_sources = files('../runner/failure.c', '../runner/runner.c')

# The tests ration threads by standing between the library and the system.
wrap_args = []
foreach name : (
  host_machine.system() == 'windows' ? ['__imp_CreateThread', '__imp_WaitForSingleObject']
  : ['pthread_create', 'pthread_join']
)
  wrap_args += '-Wl,--wrap=' + name
endforeach

# WebAssembly that was built without threads cannot be linked with any.
can_start_threads = get_option('threads') or host_machine.system() != 'emscripten'
if not can_start_threads or not cc.has_link_argument('-Wl,--wrap=nothing')
  message('The thread tests need pthreads and a linker with --wrap, and are left out.')
  subdir_done()
endif

thread_test_sources = files(
  '../support/equal.c',
  '../support/heap.c',
  'busy_test.c',
  'changed_test.c',
  'concurrent_test.c',
  'depth_test.c',
  'determinism_test.c',
  'error_test.c',
  'event_test.c',
  'float_test.c',
  'join_test.c',
  'memory_test.c',
  'nesting_test.c',
  'pool_test.c',
  'process_test.c',
  'rig/colony.c',
  'rig/crew.c',
  'rig/fixture.c',
  'rig/values.c',
  'visit_test.c',
)

# mingw-w64 checks the formats of support/expect.h as Microsoft's, but prints with its own printf.
thread_test_args = strict_args + (host_machine.system() == 'windows' ? ['-Wno-format'] : [])
thread_test_link_args = wrap_args + (host_machine.system() == 'windows' ? ['-lwinpthread'] : [])

# ThreadSanitizer and qemu 7.2 end a child that starts a thread, if its parent had several.
can_start_after_fork = get_option('b_sanitize') != 'thread' and not meson.is_cross_build()

# The library's objects are linked in directly, since --wrap does not reach into a shared library.
kith_thread_tests = executable(
  'kith-thread-tests',
  runner_sources,
  thread_test_sources,
  objects: kith_lib.extract_all_objects(recursive: true),
  c_args: thread_test_args + posix_args + [
    '-DKITH_STATIC',
    '-DTHREADED=@0@'.format(get_option('threads').to_int()),
    '-DCAN_START_AFTER_FORK=@0@'.format(can_start_after_fork.to_int()),
  ],
  link_args: thread_test_link_args,
  include_directories: [public_includes, include_directories('..')],
  implicit_include_directories: false,
  dependencies: [dependency('threads'), libm_dep],
)

test('kith-thread-tests', kith_thread_tests, suite: 'threads', timeout: 300)
