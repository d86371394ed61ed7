# Each measurement is a fork().
if host_machine.system() in ['windows', 'emscripten']
  subdir_done()
endif

# A new layout or workload is one file, and its line here. Reports keep this order.
layout_files = [
  'layouts/kith.c',
  'layouts/sparse_set.c',
  'layouts/hash_map.c',
  'layouts/optional_array.c',
  'layouts/objects.c',
  'layouts/arrays.c',
]
workload_files = [
  'workloads/lifetime.c',
  'workloads/toggle.c',
  'workloads/iterate.c',
  'workloads/particles.c',
  'workloads/threads.c',
  'workloads/idle_systems.c',
  'workloads/pairs.c',
  'workloads/few_targets.c',
  'workloads/tree.c',
  'workloads/footprint.c',
  'workloads/new_world.c',
  'workloads/collector.c',
]

layout_catalog = '-DLAYOUT_FILES='
foreach file : layout_files
  layout_catalog += 'X(@0@)'.format(fs.stem(file))
endforeach
workload_catalog = '-DWORKLOAD_FILES='
foreach file : workload_files
  workload_catalog += 'X(@0@)'.format(fs.stem(file))
endforeach

bench_args = strict_args + ['-D_POSIX_C_SOURCE=200809L']
bench_includes = include_directories('.')
bench_deps = [kith_dep, cc.find_library('m', required: false)]

# All but main() and the list of layouts, so that the tests can link it with layouts of their own.
bench_lib = static_library(
  'bench',
  layout_files,
  workload_files,
  'support/fail.c',
  'support/gauge.c',
  'support/memory.c',
  'layouts/kith_relations.c',
  'workloads/shared/digest.c',
  'workloads/shared/scene.c',
  'workloads/shared/tags.c',
  'workloads/shared/web.c',
  'workloads/churn.c',
  'run/break_even.c',
  'run/contest.c',
  'run/isolate.c',
  'run/workload_catalog.c',
  'cli/compare.c',
  'cli/crossover.c',
  'cli/lineup.c',
  'cli/options.c',
  'cli/sheet.c',
  c_args: bench_args + workload_catalog,
  dependencies: bench_deps,
)
bench_dep = declare_dependency(
  link_with: bench_lib,
  compile_args: bench_args,
  include_directories: bench_includes,
  dependencies: bench_deps,
)

bench_main = files('cli/main.c')
kith_bench = executable(
  'kith-bench',
  bench_main,
  'run/layout_catalog.c',
  c_args: layout_catalog,
  dependencies: bench_dep,
)

subdir('tests')
