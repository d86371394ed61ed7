# The manual: its code samples, links and names.

sample_flags = strict_args + link_kind_args
is_sanitized = get_option('b_sanitize') != 'none'
if is_sanitized
  sample_flags += ['-fsanitize=' + get_option('b_sanitize'), '-fno-sanitize-recover=all']
endif
if get_option('b_coverage')
  sample_flags += '--coverage'
endif
sample_libraries = jansson_dep.found() ? [kith_lib, scene_lib] : [kith_lib]
sample_paths = []
foreach library : sample_libraries
  sample_paths += library.full_path()
endforeach

docs_tests = {
  'samples-in-c': ['samples.sh', ['c'] + sample_paths],
  'samples-in-c++': ['samples.sh', ['cpp'] + sample_paths],
}
# The rest do not use this build, so a sanitizer would add nothing to them.
if not is_sanitized
  docs_tests += {
    'tutorial-project': ['tutorial.sh'],
    'readme-loop-vectorises': ['vectorise.sh'],
    'excerpts': ['excerpts.sh'],
    'links': ['links.sh'],
    'names': ['names.sh'],
  }
endif

foreach name, command : docs_tests
  test(
    name,
    find_program(command[0]),
    args: command.get(1, []),
    env: {'CC': ' '.join(cc.cmd_array()), 'CFLAGS': ' '.join(sample_flags), 'PAGES': 'docs/queries.md docs/cpp.md'},
    depends: sample_libraries,
    suite: 'docs',
    timeout: 300,
  )
endforeach
