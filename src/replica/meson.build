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
  dependencies: kith_dep,
  kwargs: optional_library_with,
)

replica_dep = declare_dependency(link_with: replica_lib, dependencies: kith_dep)
meson.override_dependency('kith-replica', replica_dep)
