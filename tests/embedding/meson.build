# kith as its users meet it: from the README, as a subproject, and installed.

readme_source = custom_target(
  output: 'readme.c',
  command: [find_program('readme-block'), 'c'],
  depend_files: files('../../README.md'),
  capture: true,
)
readme_program = executable('readme', readme_source, dependencies: kith_dep)

embedding_tests = {
  'readme': ['readme.sh', readme_program.full_path()],
  'readme-loop-vectorises': ['vectorise.sh'],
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
    depends: readme_program,
    suite: 'embedding',
    timeout: 300,
  )
endforeach
