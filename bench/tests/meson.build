# kith-bench with layouts that are wrong on purpose, to show that each fault fails the run.
faulty_bench = executable(
  'kith-bench-faulty',
  bench_main,
  'faulty.c',
  dependencies: bench_dep,
  build_by_default: false,
)
break_even_test = executable(
  'break-even-test',
  'break_even.c',
  dependencies: bench_dep,
  build_by_default: false,
)

foreach name, program : {
  'agreement': kith_bench,
  'crossover': kith_bench,
  'faults': faulty_bench,
  'formats': kith_bench,
  'usage': kith_bench,
}
  test('bench ' + name, find_program(name + '.sh'), args: program, suite: 'bench', timeout: 300)
endforeach
test('bench break-even', break_even_test, suite: 'bench')
