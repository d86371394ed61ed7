# An engine in one language, which installs and exports its own library. The test adds the sources.
cmake_minimum_required(VERSION 3.21)
project(engine ${LANGUAGE})

# Settings that kith's folder inherits, and that must not break it.
set(CMAKE_C_STANDARD 99)
set(CMAKE_CXX_STANDARD 14)
set(CMAKE_UNITY_BUILD ON)
include_directories(include)
add_compile_options(-Wall -Werror)
if(LANGUAGE STREQUAL "CXX")
  add_compile_options(-fno-rtti)
endif()

if(OWN_PACKAGES)
  add_subdirectory(xxhash)
  add_subdirectory(jansson)
endif()

if(WAY STREQUAL "git")
  include(fetch.cmake)
elseif(WAY STREQUAL "folder")
  add_subdirectory(vendor)
else()
  add_library(kith::kith INTERFACE IMPORTED) # to show the engine's flags without kith
endif()

add_executable(game main.${SUFFIX})
target_link_libraries(game PRIVATE kith::kith)
set_target_properties(game PROPERTIES UNITY_BUILD OFF)

if(TARGET kith::scene)
  add_executable(editor editor.${SUFFIX})
  target_link_libraries(editor PRIVATE kith::scene)
endif()

# It has the game's main(), so a program needs nothing else.
add_library(core STATIC main.${SUFFIX})
target_link_libraries(core PUBLIC kith::kith)
install(TARGETS core EXPORT engine)
install(EXPORT engine NAMESPACE engine:: FILE engineConfig.cmake DESTINATION lib/cmake/engine)
export(EXPORT engine NAMESPACE engine:: FILE engineConfig.cmake)
