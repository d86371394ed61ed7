options_dep = declare_dependency(
  link_with: static_library(
    'example-options',
    'options.c',
    c_args: strict_args,
    include_directories: example_includes,
  ),
  include_directories: example_includes,
)

# towers draws with SDL_RenderGeometry, which came with this version.
window_dep = dependency('sdl2', version: '>=2.0.18', required: false, include_type: 'system')
if window_dep.found()
  # SDL.h would include the processor's intrinsics, which are most of the time that a source takes.
  window_dep = declare_dependency(compile_args: '-DSDL_DISABLE_IMMINTRIN_H', dependencies: window_dep)
  window_dep = declare_dependency(
    link_with: static_library(
      'example-window',
      'window.c',
      c_args: strict_args,
      include_directories: example_includes,
      dependencies: window_dep,
    ),
    include_directories: example_includes,
    dependencies: window_dep,
  )
endif
