# The code samples of the manual.

readme_source = custom_target(
  output: 'readme.c',
  command: [find_program('readme-block'), 'c'],
  depend_files: files('../../README.md'),
  capture: true,
)
readme_program = executable('readme', readme_source, dependencies: kith_dep)

docs_tests = {
  'readme': ['readme.sh', readme_program.full_path()],
  'readme-loop-vectorises': ['vectorise.sh'],
}

foreach name, command : docs_tests
  test(
    name,
    find_program(command[0]),
    args: command.get(1, []),
    env: {'CC': ' '.join(cc.cmd_array())},
    depends: readme_program,
    suite: 'docs',
    timeout: 300,
  )
endforeach
