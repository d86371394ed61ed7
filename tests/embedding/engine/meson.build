# Its options differ from kith's defaults, so that any of those would show if it leaked.
project('engine', 'c', default_options: ['c_std=gnu17', 'warning_level=1', 'buildtype=debug'])

own_xxhash = get_option('own_xxhash')
if own_xxhash == 'before-kith'
  subproject('xxhash')
endif

kith_dep = []
if get_option('with_kith')
  kith_dep = dependency('kith', fallback: 'kith')
endif

if own_xxhash == 'after-kith'
  subproject('xxhash')
endif

executable('engine', 'main.c', dependencies: kith_dep)

if get_option('with_replica')
  executable('relay', 'relay.c', dependencies: dependency('kith-replica', fallback: 'kith'))
endif

if get_option('with_inspector')
  executable('inspected', 'inspected.c', dependencies: dependency('kith-inspect', fallback: 'kith'))
endif

if get_option('with_scenes')
  scene_dep = dependency('kith-scene', fallback: 'kith')
  executable('editor', 'editor.c', dependencies: scene_dep)
endif

if own_xxhash == 'compiled-in'
  executable(
    'packer',
    'packer.c',
    'vendored/xxhash.c',
    include_directories: include_directories('vendored', is_system: true),
    dependencies: kith_dep,
    override_options: 'unity=off',
  )
elif own_xxhash != 'none'
  executable('packer', 'packer.c', dependencies: [dependency('libxxhash'), kith_dep])
endif
