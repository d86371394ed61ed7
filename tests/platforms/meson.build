# What tests the platform itself. It links kith as an engine does, so it can test a DLL.
harbour_sources = files('harbour/harbour.c', 'harbour/rules.c', 'harbour/types.c')
platform_test_settings = {
  'c_args': strict_args + posix_args,
  'include_directories': include_directories('..'),
  'implicit_include_directories': false,
  'dependencies': [kith_dep, threads_dep],
}

# The defaults of newer emscripten, and of MSVC's linker.
small_stack = {
  'emscripten': ['-sTOTAL_STACK=65536', '-sSTACK_OVERFLOW_CHECK=2'],
  'windows': ['-Wl,--stack,1048576'],
}.get(host_machine.system(), [])

platform_test_link_args = small_stack
if host_machine.system() == 'windows' and is_static
  foreach name : ['MoveFileExW', 'CreateWaitableTimerExW', 'Sleep']
    platform_test_link_args += '-Wl,--wrap=__imp_' + name # see windows_test.c
  endforeach
endif

platform_tests = executable(
  'kith-platform-tests',
  runner_sources,
  harbour_sources,
  '../support/equal.c',
  'clock_test.c',
  'file_test.c',
  'harbour_test.c',
  'memory_test.c',
  'rig.c',
  'stack_test.c',
  'windows_test.c',
  kwargs: platform_test_settings,
  link_args: platform_test_link_args,
)
test('kith-platform-tests', platform_tests, workdir: meson.current_build_dir(), timeout: 120)

executable(
  'kith-harbour',
  'harbour/main.c',
  objects: platform_tests.extract_objects(harbour_sources),
  kwargs: platform_test_settings,
)

if meson.is_cross_build() and host_machine.system() == 'windows'
  subdir('msvc')
endif
