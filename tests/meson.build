subdir('support')
subdir('base')
subdir('storage')
subdir('query')
subdir('world')
subdir('schedule')
subdir('state')
subdir('model')
subdir('platforms')
if not criterion_dep.found()
  subdir_done()
endif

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
  model_sources,
  model_test_sources,
  objects: kith_lib.extract_all_objects(recursive: true),
  c_args: strict_args + state_test_args + ['-DKITH_STATIC', '-D_POSIX_C_SOURCE=200809L'],
  include_directories: [public_includes, private_includes],
  dependencies: [criterion_dep, threads_dep],
)

test('kith-tests', kith_tests, timeout: 300)

# These two run for as long as they are asked. They share kith-tests' objects, without Criterion.
unattended_sources = model_sources
foreach source : support_sources
  if fs.name(source) != 'expect.c'
    unattended_sources += source
  endif
endforeach

foreach name, source : {'kith-model': 'model/main.c', 'kith-soak': 'model/soak.c'}
  program = executable(
    name,
    source,
    'model/failure.c',
    'state/rig/bytes.c',
    objects: [
      kith_lib.extract_all_objects(recursive: true),
      kith_tests.extract_objects(unattended_sources),
    ],
    c_args: strict_args + ['-DKITH_STATIC', '-D_POSIX_C_SOURCE=200809L'],
    include_directories: public_includes,
    dependencies: [criterion_dep.partial_dependency(compile_args: true, includes: true), threads_dep],
  )
  test(name, program, timeout: 300)
endforeach
