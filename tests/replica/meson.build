replica_tests = executable(
  'kith-replica-tests',
  '../state/rig/bytes.c',
  'rig/check.c',
  'rig/line.c',
  'rig/realm.c',
  'failure_test.c',
  'lossy_test.c',
  'meddling_test.c',
  'news_test.c',
  'traffic_test.c',
  objects: [
    kith_tests.extract_objects(support_sources),
    replica_lib.extract_all_objects(recursive: false), # a forged packet needs its checksum
  ],
  c_args: strict_args + posix_args,
  include_directories: [include_directories('..'), private_includes],
  dependencies: [kith_dep, criterion_dep],
)
test('kith-replica-tests', replica_tests, timeout: 300)
