# The manual: its code samples, links and names.

is_sanitized = get_option('b_sanitize') != 'none'
sample_flags = link_kind_args
if is_sanitized
  sample_flags += ['-fsanitize=' + get_option('b_sanitize'), '-fno-sanitize-recover=all']
endif
if get_option('b_coverage')
  sample_flags += '--coverage'
endif

sample_libraries = []
sample_paths = []
foreach name : ['kith_lib', 'scene_lib', 'replica_lib']
  sample_libraries += get_variable(name, [])
  sample_paths += is_variable(name) ? get_variable(name).full_path() : ''
endforeach

sample_compilers = {'c': [cc.cmd_array(), strict_args + '-std=c11'], 'cpp': [[], []]}
if is_variable('cpp_strict_args')
  sample_compilers += {'cpp': [meson.get_compiler('cpp').cmd_array(), cpp_strict_args + '-std=c++17']}
endif

foreach language, compiler : sample_compilers
  test(
    'samples-in-' + language,
    find_program('samples.sh'),
    args: [language] + sample_paths,
    env: {'CC': ' '.join(compiler[0]), 'CFLAGS': ' '.join(compiler[1] + sample_flags)},
    depends: sample_libraries,
    suite: 'docs',
    timeout: 300,
  )
endforeach

# The rest do not use this build, so a sanitizer would add nothing to them.
foreach name : is_sanitized ? [] : ['tutorial', 'vectorise', 'excerpts', 'links', 'names']
  test(name, find_program(name + '.sh'), suite: 'docs', timeout: 300)
endforeach
