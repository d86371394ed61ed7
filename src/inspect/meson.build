page_files = [
  'dom.js',
  'entity.js',
  'fields.js',
  'game.js',
  'main.js',
  'memory.js',
  'parts.js',
  'query.js',
  'rpc.js',
  'style.css',
  'systems.js',
  'time.js',
  'tree.js',
]

# Each file becomes a string of C, as in cmake/page.cmake. A `?` is escaped because of trigraphs.
page_strings = ''
foreach name : page_files
  text = fs.read('page' / name).replace('\\', '\\\\').replace('"', '\\"').replace('?', '\\?')
  page_strings += '{"@0@",\n"'.format(name) + text.replace('\n', '\\n"\n"') + '"},\n'
endforeach
page_source = configure_file(input: 'page.c.in', output: 'page.c', configuration: {'entries': page_strings})

inspect_sources = files(
  'call.c',
  'history.c',
  'http.c',
  'inspector.c',
  'methods/browse.c',
  'methods/edit.c',
  'methods/entity.c',
  'methods/memory.c',
  'methods/query.c',
  'methods/systems.c',
  'methods/time.c',
  'rpc.c',
  'timings.c',
  'value.c',
)

inspect_lib = library(
  'kith-inspect',
  inspect_sources,
  page_source,
  c_args: strict_args + size_args + ['-DKITH_INSPECT_BUILDING'],
  dependencies: [kith_dep, inspect_needs, host_machine.system() == 'windows' ? cc.find_library('ws2_32') : []],
  kwargs: optional_library_with,
)

inspect_dep = declare_dependency(link_with: inspect_lib, dependencies: kith_dep)
meson.override_dependency('kith-inspect', inspect_dep)
