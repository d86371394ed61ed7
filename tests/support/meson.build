support_sources = files(
  'changes.c',
  'components.c',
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
