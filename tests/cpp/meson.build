# The headers from C++17, with the warnings that strict engines turn on. It needs no library to be
# C++, so it is left out where there is no compiler for that.
if not add_languages('cpp', required: false, native: false)
  subdir_done()
endif

cpp_strict_args = meson.get_compiler('cpp').get_supported_arguments(
  '-Wconversion',
  '-Wsign-conversion',
  '-Wshadow',
  '-Wcast-qual',
  '-Wold-style-cast',
  '-Wnon-virtual-dtor',
  '-Wundef',
)

cpp_tests = executable(
  'kith-cpp-tests',
  'class_test.cpp',
  'entity_test.cpp',
  'event_test.cpp',
  'join_test.cpp',
  'query_test.cpp',
  'schedule_test.cpp',
  'shorthand_test.cpp',
  'traits_test.cpp',
  'version_test.cpp',
  has_replica ? 'replica_test.cpp' : [],
  cpp_args: cpp_strict_args
  + meson.get_compiler('cpp').get_supported_arguments('-Wzero-as-null-pointer-constant'),
  dependencies: [has_replica ? replica_dep : kith_dep, criterion_dep],
  override_options: ['cpp_std=c++17', 'werror=true', 'optimization=1'],
)
test(
  'misuse-does-not-compile',
  find_program('refused.sh'),
  env: {'CC': ' '.join(cc.cmd_array()), 'CXX': ' '.join(meson.get_compiler('cpp').cmd_array())},
  suite: 'cpp',
)
test('kith-cpp-tests', cpp_tests, suite: 'cpp')
