# kith as its users meet it, from outside the checkout. scripts/embeddings runs a wider matrix.

demanding = ['-Dkith:werror=true', '-Dunity=on', '-Db_lto=true', '-Dc_std=c2x']
embedding_tests = {
  'headers-as-c11': ['headers.sh', ['c11']],
  'headers-as-c++17': ['headers.sh', ['c++17']],
  'subproject': ['subproject.sh'],
  'wrap-tarball': ['engine.sh', ['tarball', 'engine', '-Down_xxhash=before-kith'] + demanding],
  'wrap-of-xxhash': ['engine.sh', ['folder', 'wrap', '-Down_xxhash=before-kith']],
  'installed-static': ['install.sh', ['static']],
  'cmake-fetched': ['cmake/engine.sh', ['git', 'CXX', 'fetched', 'shared']],
  'cmake-subdirectory': ['cmake/engine.sh', ['folder', 'C', 'engine', 'static']],
  'cmake-options': ['cmake/options.sh'],
  # These compile the library as `subproject` or `installed-static` does. They come last, to find it
  # in ccache.
  'wrap-git': ['engine.sh', ['git', 'system', '-Down_xxhash=after-kith', '-Dkith:werror=true']],
  'installed-shared': ['install.sh', ['shared']],
  'installed-both': ['install.sh', ['both']],
  'reload-static': ['reload.sh', ['static']],
  'reload-shared': ['reload.sh', ['shared']],
}

# No other test has the paths and flags of these, so ccache would only slow them down.
unshared = ['wrap-tarball', 'cmake-fetched', 'cmake-subdirectory']

foreach name, command : embedding_tests
  test(
    name,
    find_program(command[0]),
    args: command.get(1, []),
    env: {'CC': ' '.join(cc.cmd_array())} + (name in unshared ? {'CCACHE_DISABLE': 'true'} : {}),
    suite: 'embedding',
    timeout: 300,
  )
endforeach

# The tests compile these in projects of their own. The targets only tell the linters how.
static_library(
  'embedders',
  'engine/editor.c',
  'engine/inspected.c',
  'engine/main.c',
  'engine/packer.c',
  'engine/relay.c',
  'installed/leaks.c',
  'reload/game/first.c',
  'reload/game/label.c',
  'reload/game/radar.c',
  'reload/game/second.c',
  'reload/game/third.c',
  'reload/host/loader.c',
  'reload/host/main.c',
  'reload/host/rig.c',
  c_args: strict_args,
  dependencies: [kith_dep, xxhash_dep],
  build_by_default: false,
)
if is_variable('cpp_strict_args')
  static_library(
    'cpp-embedders',
    'installed/cpp/main.cpp',
    'reload/game/crew.cpp',
    'reload/game/fleet.cpp',
    cpp_args: cpp_strict_args,
    dependencies: kith_dep,
    override_options: 'cpp_std=c++17',
    build_by_default: false,
  )
endif
