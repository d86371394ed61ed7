# An example is a folder, with its sources and the expected.txt that it must print.
examples = {
  'debts': files('debts/main.c'),
  'hello': files('hello/main.c'),
  'units': files('units/main.c'),
}

example_includes = include_directories('.')
subdir('common')

# A shell script, which a machine that only builds the examples may be unable to run.
expect_output = find_program('../scripts/expect-output', required: false)

foreach name, sources : examples
  example = executable(name, sources, c_args: strict_args, dependencies: kith_dep)
  if expect_output.found()
    test(name, expect_output, args: [files(name / 'expected.txt'), example], suite: 'examples')
  endif
endforeach

colony = executable('colony', 'colony/main.c', c_args: strict_args, dependencies: kith_dep)
if expect_output.found()
  test('colony', expect_output, args: [files('colony/expected.txt'), colony], suite: 'examples')
  test('colony usage', find_program('colony/usage.sh'), args: colony, suite: 'examples')
endif

# It is built as many engines are, without exceptions or RTTI.
if add_languages('cpp', required: false, native: false)
  fleet = executable(
    'fleet',
    'fleet/main.cpp',
    dependencies: kith_dep,
    override_options: ['cpp_std=c++17', 'cpp_eh=none', 'cpp_rtti=false'],
  )
  if expect_output.found()
    test('fleet', expect_output, args: [files('fleet/expected.txt'), fleet], suite: 'examples')
  endif
endif

rollback = executable(
  'rollback',
  files('rollback/game.c', 'rollback/main.c', 'rollback/peer.c'),
  c_args: strict_args,
  dependencies: [kith_dep, options_dep],
)
if expect_output.found()
  test(
    'rollback',
    expect_output,
    args: [files('rollback/expected.txt'), rollback, '--seeds', '1000'],
    suite: 'examples',
    timeout: 120,
  )
endif

subdir('patrol')

# These have a window where SDL2 is installed.
subdir('parallax')
subdir('towers')
