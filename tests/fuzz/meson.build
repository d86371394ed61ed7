fuzz_args = strict_args + posix_args + ['-DKITH_STATIC']
fuzz_includes = [public_includes, private_includes, include_directories('..')]
fuzz_rig_sources = files('game.c', 'stir.c', 'target.c')
fuzz_targets = {'saves': ['saves.c'], 'paths': ['paths.c'], 'queries': ['queries.c']}
fuzz_objects = [kith_lib.extract_all_objects(recursive: true)]
if jansson_dep.found()
  fuzz_targets += {'scenes': ['scenes.c', 'scene_mutator.c']}
  fuzz_objects += scene_lib.extract_all_objects(recursive: false)
endif
if has_replica
  fuzz_targets += {'packets': ['packets.c'], 'acks': ['acks.c']}
  fuzz_rig_sources += files('../replica/rig/realm.c')
  fuzz_objects += replica_lib.extract_all_objects(recursive: false)
endif

has_libfuzzer = cc.links(
  'int LLVMFuzzerTestOneInput(const char *data, __SIZE_TYPE__ size) { return !data && size; }',
  args: '-fsanitize=fuzzer',
  name: 'libFuzzer',
)

# Without it the sources still get a target, which tells the linters how they are compiled.
if not has_libfuzzer
  foreach name, sources : fuzz_targets
    fuzz_rig_sources += files(sources)
  endforeach
endif

fuzz_rig = static_library(
  'kith-fuzz-rig',
  fuzz_rig_sources,
  '../support/equal.c',
  '../support/heap.c',
  '../support/ledger.c',
  c_args: fuzz_args,
  include_directories: fuzz_includes,
  dependencies: jansson_dep,
  build_by_default: false,
)
if not has_libfuzzer
  subdir_done()
endif

# Only scripts/fuzz instruments the library. In any other build these mutate their seeds unguided.
quick_args = ['-seed=1', '-runs=500', '-keep_seed=1', '-entropic=0', '-max_len=4096', '-verbosity=0']
foreach name, sources : fuzz_targets
  fuzzer = executable(
    'kith-fuzz-' + name,
    sources,
    objects: fuzz_objects,
    link_whole: fuzz_rig,
    c_args: fuzz_args + ['-fsanitize=fuzzer-no-link'],
    link_args: '-fsanitize=fuzzer',
    include_directories: fuzz_includes,
    dependencies: [jansson_dep, system_deps],
  )
  test(
    'fuzz-' + name,
    fuzzer,
    args: quick_args + ['corpus-' + name],
    workdir: meson.current_build_dir(),
    suite: 'fuzz',
    timeout: 120,
  )
endforeach
