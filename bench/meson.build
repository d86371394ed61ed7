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
  'workloads/transforms.c',
  'workloads/matrices.c',
  'workloads/joins.c',
  'workloads/graph.c',
  'workloads/sharing.c',
  'workloads/sorted.c',
  'workloads/changes.c',
  'workloads/temporary.c',
  'workloads/look_ups.c',
  'workloads/observed.c',
  'workloads/several_types.c',
  'workloads/mixed_calls.c',
  'workloads/families.c',
  'workloads/levels.c',
  'workloads/small_step.c',
  'workloads/shots.c',
  'workloads/rollback.c',
  'workloads/saves.c',
  'workloads/towers.c',
  'workloads/footprint.c',
  'workloads/new_world.c',
  'workloads/code_size.c',
  'workloads/collector.c',
  'workloads/cliffs.c',
  'workloads/pauses.c',
]

has_cpp = add_languages('cpp', required: false, native: false)
cpp_files = has_cpp ? ['workloads/each_typed.cpp'] : []
cpp_options = has_cpp ? ['cpp_std=c++17'] : []
workload_files += has_cpp ? ['workloads/each.c'] : []
workload_files += has_replica ? ['workloads/replication.c'] : []
workload_files += has_inspect ? ['workloads/inspection.c'] : []

# The peers take part only where they are installed, whatever auto_features says.
peer_files = []
peer_helpers = []
peer_deps = []
if_installed = {'method': 'pkg-config', 'required': false, 'include_type': 'system'}

flecs_dep = dependency('flecs', version: '>=4.1.6', kwargs: if_installed)
if flecs_dep.found()
  peer_files += 'layouts/peers/flecs.c'
  peer_helpers += [
    'layouts/peers/flecs_calls.c',
    'layouts/peers/flecs_graph.c',
    'layouts/peers/flecs_queries.c',
    'layouts/peers/flecs_relations.c',
  ]
  peer_deps += flecs_dep
endif

entt_dep = dependency('entt', version: '>=3.16', kwargs: if_installed)
if entt_dep.found() and has_cpp
  peer_files += 'layouts/peers/entt.cpp'
  peer_deps += entt_dep
endif

layout_catalog = '-DLAYOUT_FILES='
foreach file : layout_files + peer_files
  layout_catalog += 'X(@0@)'.format(fs.stem(file))
endforeach
workload_catalog = '-DWORKLOAD_FILES='
foreach file : workload_files
  workload_catalog += 'X(@0@)'.format(fs.stem(file))
endforeach

bench_args = strict_args + posix_args
bench_includes = include_directories('.')
bench_deps = [kith_dep, towers_game_dep, libm_dep] + (has_replica ? [replica_dep] : [])
bench_deps += has_inspect ? [inspect_dep] : []

library_size = custom_target(
  input: kith_lib,
  output: 'library_size.h',
  command: [find_program('library_size.sh'), '@INPUT@'],
  capture: true,
)

# All but main(), the peers and the catalog of layouts, so that tests can bring their own.
bench_lib = static_library(
  'bench',
  layout_files,
  workload_files,
  cpp_files,
  library_size,
  'support/callgrind.c',
  'support/fail.c',
  'support/gauge.c',
  'support/memory.c',
  'layouts/kith_calls.c',
  'layouts/kith_graph.c',
  'layouts/kith_queries.c',
  'layouts/kith_relations.c',
  'workloads/shared/digest.c',
  'workloads/shared/living.c',
  'workloads/shared/scene.c',
  'workloads/shared/tags.c',
  'workloads/shared/web.c',
  'workloads/churn.c',
  'run/agenda.c',
  'run/break_even.c',
  'run/contest.c',
  'run/isolate.c',
  'run/targets.c',
  'run/workload_catalog.c',
  'cli/check.c',
  'cli/cliffs.c',
  'cli/compare.c',
  'cli/crossover.c',
  'cli/lineup.c',
  'cli/options.c',
  'cli/sheet.c',
  c_args: bench_args + workload_catalog,
  dependencies: bench_deps,
  override_options: cpp_options,
)
bench_dep = declare_dependency(
  link_with: bench_lib,
  include_directories: bench_includes,
  dependencies: bench_deps,
)

bench_main = files('cli/main.c')
kith_bench = executable(
  'kith-bench',
  bench_main,
  'run/layout_catalog.c',
  peer_files,
  peer_helpers,
  c_args: bench_args + layout_catalog,
  dependencies: [bench_dep, peer_deps],
  override_options: cpp_options,
)

subdir('tests')
