# An engine's own jansson. It is the system's, which the test hides from pkg-config.
project('jansson', 'c', version: '2.14')

engines_dep = declare_dependency(dependencies: meson.get_compiler('c').find_library('jansson'))
meson.override_dependency('jansson', engines_dep)
