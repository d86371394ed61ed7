# A project that has no C compiler, and leaves the choice of a standard to kith.
cmake_minimum_required(VERSION 3.12)
project(engine CXX)

find_package(kith REQUIRED OPTIONAL_COMPONENTS scene)
add_executable(game main.cpp)
target_link_libraries(game PRIVATE kith::kith)

if(WITH_SCENES)
  configure_file(../../engine/editor.c editor.cpp COPYONLY)
  add_executable(editor editor.cpp)
  target_link_libraries(editor PRIVATE kith::scene)
endif()
