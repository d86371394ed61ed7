support_sources = files(
  'certificates.c',
  'changes.c',
  'components.c',
  'equal.c',
  'events.c',
  'expect.c',
  'fixture.c',
  'heap.c',
  'ledger.c',
  'matches.c',
  'relations.c',
  'reports.c',
  'sanitizers.c',
  'trace.c',
)

# Without b_lundef, as under a sanitizer, the linker would not export what certificates.c defines.
if criterion_dep.found()
  criterion_dep = declare_dependency(
    dependencies: criterion_dep,
    link_args: cc.get_supported_link_arguments('-Wl,--export-dynamic-symbol=mbedtls_x509_crt_parse_file'),
  )
endif
