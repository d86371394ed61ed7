enet_dep = dependency('libenet', version: '>=1.3', required: false, include_type: 'system')
if not has_replica or not enet_dep.found()
  subdir_done()
endif

patrol = executable(
  'patrol',
  files('game.c', 'host.c', 'main.c', 'net.c', 'player.c'),
  c_args: strict_args,
  dependencies: [replica_dep, options_dep, enet_dep],
)
if expect_output.found()
  test(
    'patrol',
    expect_output,
    args: [files('expected.txt'), patrol, '--seeds', '20'],
    suite: 'examples',
    timeout: 120,
  )
endif
