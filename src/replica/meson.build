replica_sources = files(
  'apply.c',
  'census.c',
  'client.c',
  'host.c',
  'mirror.c',
  'peer.c',
  'record.c',
  'schema.c',
  'server.c',
  'wire.c',
)

replica_lib = library(
  'kith-replica',
  replica_sources,
  c_args: strict_args + size_args + ['-DKITH_REPLICA_BUILDING'],
  include_directories: private_includes,
  dependencies: kith_dep,
  override_options: own_options + (get_option('optimize') ? ['optimization=3'] : []),
  gnu_symbol_visibility: 'hidden',
  kwargs: released_with,
  # An engine builds it only by linking it, unless it is shared and so installed.
  build_by_default: not meson.is_subproject(),
)

replica_dep = declare_dependency(link_with: replica_lib, dependencies: kith_dep)
meson.override_dependency('kith-replica', replica_dep)
