parallax_sources = files(
  'components.c',
  'headless.c',
  'landscape.c',
  'main.c',
  'systems/scroll.c',
  'systems/wrap.c',
)
window_sources = files(
  'window/input.c',
  'window/paint.c',
  'window/present.c',
  'window/shapes.c',
  'window/sky.c',
  'window/window.c',
)
parallax_deps = [kith_dep, options_dep, libm_dep]

parallax = executable(
  'parallax',
  parallax_sources,
  window_dep.found() ? window_sources : 'no_window.c',
  c_args: strict_args,
  dependencies: parallax_deps + window_dep,
)

# What a machine without SDL2 gets, so that it is tested on those that have it too.
parallax_without_sdl2 = executable(
  'parallax-without-sdl2',
  parallax_sources,
  'no_window.c',
  c_args: strict_args,
  dependencies: parallax_deps,
  build_by_default: false,
)

if expect_output.found()
  test(
    'parallax',
    expect_output,
    args: [files('expected.txt'), parallax, '--headless', '--frames', '600'],
    suite: 'examples',
  )
  test('parallax usage', find_program('usage.sh'), args: parallax_without_sdl2, suite: 'examples')
endif
