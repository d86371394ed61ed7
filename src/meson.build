# The seldom ones take little of a frame, or gain 1% at most from -O2, so a build for speed makes
# those small instead. The vector ones loop over the lanes of a query's block, which gcc vectorises
# only from -O3 on.
# cmake/read_meson.cmake reads the folders' lists too, so each stays a plain files('a.c', 'b.c').
often_sources = []
vector_sources = []
seldom_sources = []
subdir('base')
subdir('storage')
subdir('query')
subdir('world')
subdir('schedule')
subdir('state')
kith_sources = often_sources + seldom_sources + vector_sources

# xxHash is inlined, so only its header is needed: the system's, else the engine's,
# else the wrap's. Meson remembers what a look-up found, and then refuses an override. With `method`
# the first is another look-up than the engine's, which stays free to override `libxxhash` later.
xxhash_dep = dependency('', required: false)
if get_option('wrap_mode') != 'forcefallback' and 'kith-xxhash' not in get_option('force_fallback_for')
  with_stable_xxh3 = {'version': '>=0.8.0', 'required': false}
  xxhash_dep = dependency('libxxhash', method: 'pkg-config', allow_fallback: false, kwargs: with_stable_xxh3)
  if not xxhash_dep.found()
    xxhash_dep = dependency('libxxhash', allow_fallback: true, kwargs: with_stable_xxh3)
  endif
endif
if not xxhash_dep.found()
  xxhash_dep = dependency(
    'kith-xxhash',
    fallback: ['kith-xxhash', 'xxhash_dep'],
    not_found_message: 'kith needs the header of xxHash 0.8.0 or later',
  )
elif xxhash_dep.type_name() == 'pkgconfig'
  # Even a partial dependency of this kind would be listed in kith.pc.
  xxhash_dep = declare_dependency(include_directories: xxhash_dep.get_variable('includedir'))
endif
xxhash_dep = xxhash_dep.partial_dependency(compile_args: true, includes: true).as_system()

threads_dep = get_option('threads') ? dependency('threads') : dependency('', required: false)
thread_args = threads_dep.found() ? [] : ['-DKITHI_NO_THREADS']
# Some C libraries keep the functions of <fenv.h> in libm.
libm_dep = cc.find_library('m', required: false)
system_deps = [threads_dep, libm_dep]

private_includes = include_directories('.')
is_static = get_option('default_library') == 'static'
link_kind_args = is_static ? ['-DKITH_STATIC'] : []

# Whatever the engine has chosen: the sources are C11, and each has its own static names and
# feature-test macros.
own_options = ['c_std=c11', 'unity=off'] + (get_option('optimize') ? ['b_ndebug=true'] : [])

# No other loop gains from -O3, which would only make the library a tenth larger.
is_for_speed = get_option('optimize') or get_option('optimization') in ['2', '3']

# A section for each function lets an engine's linker drop those that it never calls. gcc's padding
# before the targets of jumps is 2% of the code, and makes nothing faster.
size_args = cc.get_supported_arguments('-ffunction-sections', '-fdata-sections')
size_args += cc.get_id() == 'gcc' ? ['-fno-align-jumps'] : []

compiled_with = {
  'c_args': strict_args + size_args + link_kind_args + thread_args + ['-DKITH_BUILDING'],
  'include_directories': [public_includes, private_includes],
  'dependencies': [xxhash_dep, system_deps],
  'gnu_symbol_visibility': 'hidden',
}

version_parts = meson.project_version().split('.')
released_with = {
  'version': meson.project_version(),
  # A minor release may add fields to the structs that callers allocate, and may change the
  # iterator, which inline functions read. So it is part of a shared library's name.
  'soversion': '.'.join(version_parts[0], version_parts[1]),
  # An engine that embeds a shared kith needs it at run time.
  'install': not (meson.is_subproject() and is_static),
}

# gcc's -Oz is its -Os with shorter encodings. clang's gives up far more speed.
has_mild_oz = is_for_speed and cc.get_id() == 'gcc' and cc.version().version_compare('>=12')

other_objects = []
foreach name, part : {
  'seldom': [seldom_sources, 's', has_mild_oz ? ['-Oz'] : []],
  'vector': [vector_sources, '3', []],
}
  other_objects += static_library(
    'kith-' + name,
    part[0],
    kwargs: compiled_with + {'c_args': compiled_with['c_args'] + part[2]},
    override_options: own_options + (is_for_speed ? ['optimization=' + part[1]] : []),
    pic: get_option('b_staticpic') or not is_static,
    build_by_default: false,
  ).extract_all_objects(recursive: false)
endforeach

kith_lib = library(
  'kith',
  often_sources,
  objects: other_objects,
  kwargs: compiled_with + released_with,
  override_options: own_options + (is_for_speed ? ['optimization=2'] : []),
)

kith_dep = declare_dependency(
  link_with: kith_lib,
  include_directories: public_includes,
  compile_args: link_kind_args,
  dependencies: threads_dep.partial_dependency(
    link_args: true,
    # There, no file with an atomic links to a threaded program unless it was compiled for one.
    compile_args: host_machine.system() == 'emscripten',
  ),
)
meson.override_dependency('kith', kith_dep)

# For the libraries that are built on the public interface.
optional_library_with = released_with + {
  'include_directories': private_includes,
  'implicit_include_directories': false, # inspect/rpc.h would hide Windows' <rpc.h>
  'override_options': own_options + (get_option('optimize') ? ['optimization=3'] : []),
  'gnu_symbol_visibility': 'hidden',
  # An engine builds one only by linking it, unless it is shared and so installed.
  'build_by_default': not meson.is_subproject(),
}
