towers_sources = files('headless.c', 'main.c')
towers_window_sources = files(
  'window/draw.c',
  'window/session.c',
  'window/sprites.c',
  'window/systems/banner.c',
  'window/systems/bars.c',
  'window/systems/cursor.c',
  'window/systems/ground.c',
  'window/systems/input.c',
  'window/systems/panel.c',
  'window/systems/render.c',
  'window/systems/sparks.c',
  'window/text.c',
  'window/trails.c',
  'window/window.c',
)

towers = executable(
  'towers',
  towers_sources,
  window_dep.found() ? towers_window_sources : 'no_window.c',
  has_inspect ? 'inspection.c' : 'no_inspection.c',
  c_args: strict_args,
  dependencies: [towers_game_dep, options_dep, window_dep, libm_dep, has_inspect ? inspect_dep : []],
)

subdir('tests')
