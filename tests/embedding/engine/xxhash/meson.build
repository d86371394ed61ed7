# An engine's own xxHash. The test adds the header, the source and the version.
project('xxhash', 'c', version: files('VERSION'))

args = ['-DXXH_NAMESPACE=engine_']
engines_dep = declare_dependency(
  link_with: static_library('xxhash', 'xxhash.c', c_args: args, override_options: 'werror=false'),
  compile_args: args,
  include_directories: '.',
)
meson.override_dependency('libxxhash', engines_dep)
