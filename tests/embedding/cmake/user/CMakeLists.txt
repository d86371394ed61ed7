# A game on the installed engine, which has brought kith along. The test adds the sources.
cmake_minimum_required(VERSION 3.21)
project(game ${LANGUAGE})

find_package(kith 0.1 REQUIRED)
find_package(engine REQUIRED)

add_executable(game empty.${SUFFIX})
target_link_libraries(game PRIVATE engine::core)

if(WITH_SCENES)
  add_executable(editor editor.${SUFFIX})
  target_link_libraries(editor PRIVATE kith::scene)
endif()
