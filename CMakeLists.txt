# The libraries alone, for an engine's FetchContent or add_subdirectory; see docs/embedding.md.
# Meson is the project's own build, and the sources and the version are read from its files.
cmake_minimum_required(VERSION 3.21...3.25)

# A VERSION here would become the CMAKE_PROJECT_VERSION of an engine that has none.
project(kith LANGUAGES C)

option(KITH_THREADS "Use threads; without, parallel runs stay on the calling thread" ON)
option(KITH_OPTIMIZE "Build kith optimised and with NDEBUG, whatever the build type" OFF)
option(KITH_INSTALL "Install kith with the engine, whose exported targets may then link it" ON)
option(KITH_REPLICA "Build kith::replica" ON)
option(KITH_INSPECT "Build kith::inspect, which needs libmicrohttpd and jansson" OFF)
set(KITH_SCENE AUTO CACHE STRING "Build kith::scene, which needs jansson: AUTO, ON or OFF")

include(cmake/read_meson.cmake)
include(cmake/dependencies.cmake)
include(cmake/library.cmake)
include(cmake/page.cmake)

_kith_add_library(kith kith often seldom vector)
_kith_optimize(often 2)
_kith_optimize(seldom s)
_kith_optimize(vector 3)
target_compile_definitions(kith PRIVATE KITH_BUILDING)
target_include_directories(kith BEFORE PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
_kith_use_xxhash(kith)
_kith_use_system_libraries(kith)
# CMake refuses the standard of a language that the linking target's folder has not enabled.
target_compile_features(kith INTERFACE
  $<$<BOOL:$<C_COMPILER_ID>>:c_std_11> $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)

_kith_find_jansson(jansson)
if(jansson AND KITH_SCENE)
  _kith_add_optional_library(scene)
  _kith_use_jansson(kith-scene "${jansson}")
endif()

if(KITH_REPLICA)
  _kith_add_optional_library(replica)
endif()

if(KITH_INSPECT)
  _kith_add_optional_library(inspect)
  _kith_add_page(kith-inspect)
  _kith_use_jansson(kith-inspect "${jansson}")
  _kith_use_microhttpd(kith-inspect)
endif()

if(KITH_INSTALL)
  include(cmake/install.cmake)
endif()
