# kith-bench with layouts that are wrong on purpose, to show that each fault fails the run.
faulty_bench = executable(
  'kith-bench-faulty',
  bench_main,
  'faulty.c',
  c_args: bench_args,
  dependencies: bench_dep,
  build_by_default: false,
)

foreach name, program : {
  'agreement': kith_bench,
  'check': kith_bench,
  'cliffs': kith_bench,
  'crossover': kith_bench,
  'faults': faulty_bench,
  'formats': kith_bench,
  'usage': kith_bench,
}
  test('bench ' + name, find_program(name + '.sh'), args: program, suite: 'bench', timeout: 300)
endforeach

# valgrind cannot run a sanitizer's build, and older ones cannot read clang's debug information.
if get_option('b_sanitize') == 'none' and not get_option('debug')
  script = find_program('instructions.sh')
  test('bench instructions', script, args: kith_bench, suite: 'bench', timeout: 300)
endif

foreach name : ['break_even', 'verdict']
  program = executable(
    name + '-test',
    name + '.c',
    c_args: bench_args,
    dependencies: bench_dep,
    build_by_default: false,
  )
  test('bench ' + name, program, suite: 'bench')
endforeach
