# Only the header, for XXH_INLINE_ALL. It does not override `libxxhash`: an engine that asks for
# that expects a library to link.
project('kith-xxhash', version: '0.8.3', license: 'BSD-2-Clause')

xxhash_dep = declare_dependency(include_directories: 'xxHash-' + meson.project_version())
