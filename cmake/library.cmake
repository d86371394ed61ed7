# How the libraries are compiled: as in src/meson.build, which gives the reasons.

# Adds the target, also known as kith::ALIAS, with the groups of sources that follow.
function(_kith_add_library target alias)
  if(BUILD_SHARED_LIBS AND NOT kith_USE_STATIC_LIBS)
    add_library(${target} SHARED)
  else()
    add_library(${target} STATIC)
    target_compile_definitions(${target} PUBLIC KITH_STATIC)
  endif()
  add_library(kith::${alias} ALIAS ${target})
  foreach(group IN LISTS ARGN)
    _kith_read_sources(sources ${group})
    target_sources(${target} PRIVATE ${sources})
  endforeach()

  string(REGEX MATCH "^[0-9]+\\.[0-9]+" soversion "${VERSION}")
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${alias}
    VERSION ${VERSION}
    SOVERSION ${soversion}
    C_STANDARD 11
    C_EXTENSIONS OFF
    C_VISIBILITY_PRESET hidden
    UNITY_BUILD OFF)
  if(NOT DEFINED CMAKE_POSITION_INDEPENDENT_CODE)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  if(KITH_OPTIMIZE)
    target_compile_definitions(${target} PRIVATE NDEBUG)
  endif()

  # The target inherits the engine's include_directories() and add_compile_options(). The first may
  # have a base/hash.h too, and the second options for C++, of which a C compiler warns.
  target_include_directories(${target} BEFORE PRIVATE src)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -Wno-error)
  endif()
  target_compile_options(${target} PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-align-jumps>)
  if(NOT MSVC AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  endif()
endfunction()

# Compiles a group of sources at the level 2, 3 or s, in a build for speed.
function(_kith_optimize group level)
  if(MSVC)
    string(REPLACE 3 2 level ${level})
    string(REPLACE s 1 level ${level})
  endif()
  if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    string(REPLACE s z level ${level})
  endif()
  set(flag -O${level})
  if(NOT KITH_OPTIMIZE)
    set(flag "$<$<CONFIG:Release,RelWithDebInfo>:${flag}>")
  endif()
  _kith_read_sources(sources ${group})
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${flag}")
endfunction()

# Adds kith::NAME, one of the libraries that are built on the public interface.
function(_kith_add_optional_library name)
  _kith_add_library(kith-${name} ${name} ${name})
  if(KITH_OPTIMIZE)
    _kith_optimize(${name} 3)
  endif()
  string(TOUPPER KITH_${name}_BUILDING mark)
  target_compile_definitions(kith-${name} PRIVATE ${mark})
  target_link_libraries(kith-${name} PUBLIC kith)
endfunction()

# MSVC refuses to optimise with its run-time checks on. Only kith's folder sees this variable.
if(MSVC AND KITH_OPTIMIZE)
  string(REGEX REPLACE "[-/]RTC[1csu]+" "" CMAKE_C_FLAGS_DEBUG "${CMAKE_C_FLAGS_DEBUG}")
endif()
