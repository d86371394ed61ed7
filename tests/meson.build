subdir('support')
subdir('base')
subdir('storage')
subdir('query')
subdir('world')
subdir('schedule')
subdir('state')
subdir('model')

has_processes = host_machine.system() not in ['windows', 'emscripten']

# The library's objects are linked in directly, so that a test can reach hidden symbols.
test_settings = {
  'c_args': strict_args + state_test_args + posix_args + ['-DKITH_STATIC'],
  'include_directories': [public_includes, private_includes],
  'dependencies': [criterion_dep, system_deps],
}
test_sources = (
  support_sources + base_test_sources + storage_test_sources + query_test_sources
  + world_test_sources + schedule_test_sources + state_test_sources + model_sources
  + model_test_sources
)

# Without Criterion they run on our own runner, and only on request. Their warnings are for the
# build that has it.
if not criterion_dep.found()
  left_out = ['expect.c'] + (has_processes ? [] : ['file_test.c'])
  runnable_sources = runner_sources
  foreach source : test_sources
    if fs.name(source) not in left_out
      runnable_sources += source
    endif
  endforeach
  test_sources = runnable_sources
  test_settings += {
    'c_args': test_settings['c_args'] + ['-w'],
    'include_directories': test_settings['include_directories'] + include_directories('runner'),
    'override_options': ['optimization=0'],
    'link_args': host_machine.system() == 'emscripten' ? '-sINITIAL_MEMORY=64MB' : [],
    'build_by_default': false,
  }
endif

kith_tests = executable(
  'kith-tests',
  test_sources,
  objects: kith_lib.extract_all_objects(recursive: true),
  kwargs: test_settings,
)
if criterion_dep.found()
  test('kith-tests', kith_tests, timeout: 300)
endif

subdir('platforms')
if not has_processes
  subdir_done()
endif

# These two run for as long as they are asked. They share kith-tests' objects, without Criterion.
unattended_sources = model_sources
foreach source : support_sources
  if fs.name(source) != 'expect.c'
    unattended_sources += source
  endif
endforeach

criterion_headers = criterion_dep.partial_dependency(compile_args: true, includes: true)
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
    kwargs: test_settings + {'dependencies': [criterion_headers, system_deps]},
  )
  if criterion_dep.found()
    test(name, program, timeout: 300)
  endif
endforeach
