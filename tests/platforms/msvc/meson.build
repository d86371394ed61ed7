# The same programs, on a library that clang has compiled as MSVC would see it: see prelude.h.
# mingw-w64 links them. They are built only on request.
clang = find_program('clang', required: false)
mingw_headers = '/usr/x86_64-w64-mingw32/include'
if not clang.found() or not fs.is_dir(mingw_headers)
  subdir_done()
endif

as_msvc = [
  '--target=x86_64-pc-windows-msvc',
  ['-std=c11', '-O1', '-DKITH_STATIC'],
  ['-Werror', '-Wall', '-Wextra', '-Wpedantic', '-Wgnu', '-Wpointer-arith', strict_args],
  '-Wno-language-extension-token', # MSVC's own keywords
  '-Wno-sign-conversion', # its enums are signed
  ['-idirafter', mingw_headers, '-idirafter', '/usr/include'],
]
foreach folder : ['include', 'src', 'tests']
  as_msvc += '-I' + meson.project_source_root() / folder
endforeach

prelude = custom_target(
  input: 'prelude.h',
  output: 'prelude.pch',
  command: [clang, as_msvc, '-xc-header', '@INPUT@', '-o', '@OUTPUT@'],
)

msvc = generator(
  clang,
  arguments: as_msvc + ['-DKITH_BUILDING', '-include-pch', prelude.full_path()]
  + ['-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@'],
  output: '@BASENAME@.obj',
  depfile: '@BASENAME@.d',
  depends: prelude,
)

msvc_lib = static_library(
  'kith-msvc',
  msvc.process(kith_sources, preserve_path_from: meson.project_source_root()),
  build_by_default: false,
)

msvc_programs = {
  'kith-harbour': [msvc.process(harbour_sources, '../harbour/main.c'), [], []],
  'kith-platform-tests': [[], platform_tests.extract_all_objects(recursive: false), platform_test_link_args],
  'kith-thread-tests': [[], kith_thread_tests.extract_all_objects(recursive: false), thread_test_link_args],
  'kith-tests': [[], kith_tests.extract_all_objects(recursive: false), []],
}
msvc_targets = []
foreach name, parts : msvc_programs
  msvc_targets += executable(
    name + '-msvc',
    parts[0],
    objects: parts[1],
    link_with: msvc_lib,
    link_args: parts[2] + ['-Wl,--defsym=__chkstk=___chkstk_ms'],
    build_by_default: false,
  )
endforeach
alias_target('as-msvc', msvc_targets)
