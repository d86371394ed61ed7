subdir('support')
subdir('base')
subdir('storage')
subdir('query')
subdir('world')
subdir('schedule')
subdir('state')

# The library's objects are linked in directly, so that a test can reach hidden symbols.
kith_tests = executable(
  'kith-tests',
  support_sources,
  base_test_sources,
  storage_test_sources,
  query_test_sources,
  world_test_sources,
  schedule_test_sources,
  state_test_sources,
  objects: kith_lib.extract_all_objects(recursive: true),
  c_args: strict_args + state_test_args + ['-DKITH_STATIC', '-D_POSIX_C_SOURCE=200809L'],
  include_directories: [public_includes, private_includes],
  dependencies: [criterion_dep, threads_dep],
)

test('kith-tests', kith_tests, timeout: 300)
