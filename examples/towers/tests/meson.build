# What a machine without SDL2 and libmicrohttpd gets, so that it is tested on the others too.
towers_without_sdl2 = executable(
  'towers-without-sdl2',
  '../no_inspection.c',
  '../no_window.c',
  objects: towers.extract_objects(towers_sources),
  c_args: strict_args,
  dependencies: [towers_game_dep, options_dep],
  build_by_default: false,
)

if expect_output.found()
  test('towers usage', find_program('usage.sh'), args: towers_without_sdl2, suite: 'examples')
  test('towers hashes', find_program('hashes.sh'), args: towers, suite: 'examples')
  test(
    'towers',
    expect_output,
    args: [files('../expected.txt'), towers, '--headless', '--frames', '9000'],
    suite: 'examples',
  )
endif

towers_criterion_dep = dependency(
  'criterion',
  required: get_option('tests').disable_auto_if(meson.is_subproject()),
  include_type: 'system',
)
if towers_criterion_dep.found()
  towers_tests = executable(
    'towers-tests',
    files('fight_test.c', 'fixture.c', 'history_test.c', 'orders_test.c'),
    c_args: strict_args,
    dependencies: [towers_game_dep, towers_criterion_dep],
    build_by_default: false,
  )
  test('towers rules', towers_tests, suite: 'examples', timeout: 120)
endif
