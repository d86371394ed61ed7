# A host, and the modules that it loads. reload.sh puts an edition of the game in game/game.c.
project(
  'host',
  ['c', 'cpp'],
  default_options: ['c_std=c11', 'cpp_std=c++17', 'warning_level=3', 'werror=true', 'buildtype=debug'],
)

host_sources = files('host/loader.c', 'host/main.c', 'host/rig.c')
game_sources = files('game/game.c', 'game/label.c')
dl_dep = meson.get_compiler('c').find_library('dl', required: false)

if get_option('link') == 'shared'
  kith_dep = dependency('kith', fallback: 'kith', static: false)
  for_host = kith_dep
  for_modules = kith_dep
else
  kith_dep = dependency('kith', fallback: 'kith', static: true)
  for_host = kith_dep.as_link_whole()
  for_modules = kith_dep.partial_dependency(compile_args: true, includes: true)
endif

executable('host', host_sources, dependencies: [for_host, dl_dep], export_dynamic: true)
shared_module('game', game_sources, dependencies: for_modules)

shared_module('radar', 'game/radar.c', dependencies: for_modules)

only_the_entry = '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map'
shared_module('crew', 'game/crew.cpp', dependencies: for_modules, link_args: only_the_entry)
shared_module('fleet', 'game/fleet.cpp', dependencies: for_modules, link_args: only_the_entry)
