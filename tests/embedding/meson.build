# kith as its users meet it: as a subproject, and installed.

embedding_tests = {
  'headers-as-c11': ['headers.sh', 'c11'],
  'headers-as-c++17': ['headers.sh', 'c++17'],
  'subproject': ['subproject.sh'],
  'installed-static': ['install.sh', 'static'],
  'installed-shared': ['install.sh', 'shared'],
}

foreach name, command : embedding_tests
  test(
    name,
    find_program(command[0]),
    args: command.get(1, []),
    env: {'CC': ' '.join(cc.cmd_array())},
    suite: 'embedding',
    timeout: 300,
  )
endforeach
