# Its options differ from kith's defaults, so that any of those would show if it leaked.
project('engine', 'c', default_options: ['c_std=gnu17', 'warning_level=1', 'buildtype=debug'])

kith_dep = get_option('with_kith') ? dependency('kith', fallback: 'kith') : []
executable('engine', 'main.c', dependencies: kith_dep)

if get_option('with_scenes')
  executable('editor', 'editor.c', dependencies: dependency('kith-scene', fallback: 'kith'))
endif
