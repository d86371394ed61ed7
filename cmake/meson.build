# The files for CMake's find_package(kith). They are filled in here, because meson's cmake module
# would need CMake to be installed.

config_dir = get_option('libdir') / 'cmake' / 'kith'
package = {
  'VERSION': meson.project_version(),
  'POINTER_SIZE': cc.sizeof('void *'),
  'NEEDS_THREADS': (threads_dep.found() and host_machine.system() != 'windows').to_string(),
  'LIBM': libm_dep.found() ? 'm' : '',
  'CONFIG_DIR': get_option('prefix') / config_dir,
}
foreach key, option : {'INCLUDE_DIR': 'includedir', 'LIB_DIR': 'libdir', 'BIN_DIR': 'bindir'}
  package += {key: get_option('prefix') / get_option(option)}
endforeach

# Each library's file names; empty for what is not built.
kind = get_option('default_library')
foreach key, name : {'KITH': 'kith', 'SCENE': 'kith-scene', 'REPLICA': 'kith-replica', 'INSPECT': 'kith-inspect'}
  file_names = {'STATIC': '', 'SHARED': '', 'IMPORT': ''}
  if is_variable(key.to_lower() + '_lib')
    lib = get_variable(key.to_lower() + '_lib')
    if kind != 'shared'
      file_names += {'STATIC': fs.name((kind == 'both' ? lib.get_static_lib() : lib).full_path())}
    endif
    if kind != 'static'
      file_names += {'SHARED': fs.name((kind == 'both' ? lib.get_shared_lib() : lib).full_path())}
      if host_machine.system() in ['windows', 'cygwin']
        file_names += {'IMPORT': cc.get_argument_syntax() == 'msvc' ? f'@name@.lib' : f'lib@name@.dll.a'}
      endif
    endif
  endif
  foreach role, file : file_names
    package += {f'@key@_@role@': file}
  endforeach
endforeach

foreach file : ['kithConfig.cmake', 'kithConfigVersion.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    configuration: package,
    install_dir: config_dir,
    install_tag: 'devel',
  )
endforeach
