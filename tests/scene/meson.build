scene_tests = executable(
  'kith-scene-tests',
  'stage.c',
  'base_test.c',
  'encoding_test.c',
  'enum_test.c',
  'failure_test.c',
  'instance_test.c',
  'limit_test.c',
  'member_test.c',
  'mistake_test.c',
  'number_test.c',
  'observer_test.c',
  'read_test.c',
  'symmetric_test.c',
  'write_test.c',
  objects: kith_tests.extract_objects(support_sources),
  c_args: strict_args + posix_args,
  include_directories: include_directories('..'),
  dependencies: [scene_dep, criterion_dep],
)

# German has a decimal comma, and Pashto a decimal point of two bytes. Without them, that test skips.
locales = []
localedef = find_program('localedef', required: false)
foreach name : ['de_DE', 'ps_AF']
  if localedef.found() and fs.is_file('/usr/share/i18n/locales' / name)
    locales += custom_target(
      output: name,
      command: [localedef, '-i', name, '-f', 'UTF-8', meson.current_build_dir() / name],
    )
  endif
endforeach

test(
  'kith-scene-tests',
  scene_tests,
  env: {'KITH_TEST_LOCALES': meson.current_build_dir()},
  depends: locales,
  timeout: 120,
)
