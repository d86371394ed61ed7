cmake_minimum_required(VERSION 3.19)
project(engine C)

# First, since a folder sees the targets that its parent has found.
add_subdirectory(requests)

configure_file(../../../../examples/hello/main.c main.c COPYONLY)
configure_file(../../engine/editor.c editor.c COPYONLY)

find_package(kith 0.1 REQUIRED)
add_executable(game main.c)
target_link_libraries(game PRIVATE kith::kith)

if(WITH_REPLICA)
  configure_file(../../engine/relay.c relay.c COPYONLY)
  find_package(kith 0.1 REQUIRED COMPONENTS replica)
  add_executable(relay relay.c)
  target_link_libraries(relay PRIVATE kith::replica)
endif()

if(WITH_INSPECTOR)
  configure_file(../../engine/inspected.c inspected.c COPYONLY)
  find_package(kith 0.2 REQUIRED COMPONENTS inspect)
  add_executable(inspected inspected.c)
  target_link_libraries(inspected PRIVATE kith::inspect)
endif()

if(WITH_SCENES)
  find_package(kith 0.1 REQUIRED COMPONENTS scene)
  add_executable(editor editor.c)
  target_link_libraries(editor PRIVATE kith::scene)
endif()
