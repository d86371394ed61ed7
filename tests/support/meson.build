support_sources = files(
  'components.c',
  'expect.c',
  'fixture.c',
  'heap.c',
  'ledger.c',
  'matches.c',
  'model.c',
  'player.c',
  'reports.c',
  'sanitizers.c',
  'script.c',
)
