zoo_dep = declare_dependency(
  link_with: static_library(
    'inspect-zoo',
    'rig/zoo.c',
    c_args: strict_args,
    include_directories: include_directories('..'),
    dependencies: kith_dep,
  ),
  include_directories: include_directories('..'),
  dependencies: inspect_dep,
)

zoo_game = executable('zoo-game', 'browser/zoo_game.c', c_args: strict_args + posix_args, dependencies: zoo_dep)

inspect_tests = executable(
  'kith-inspect-tests',
  'rig/client.c',
  'change_test.c',
  'look_test.c',
  'server_test.c',
  objects: kith_tests.extract_objects(support_sources),
  c_args: strict_args + posix_args,
  dependencies: [zoo_dep, inspect_needs, criterion_dep],
)
test('kith-inspect-tests', inspect_tests, timeout: 300)

# scripts/test installs what these need. Without that they are skipped.
if has_examples
  foreach name : ['towers', 'zoo']
    test(
      'the page, with ' + name,
      find_program('browser/run.sh'),
      args: files('browser' / name + '.test.js'),
      env: {'TOWERS': towers.full_path(), 'ZOO': zoo_game.full_path()},
      depends: [towers, zoo_game],
      suite: 'browser',
      timeout: 600,
    )
  endforeach
endif
