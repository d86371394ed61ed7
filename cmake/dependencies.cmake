# What the libraries need from outside. No target of the engine's enters their installed interface,
# since CMake would then refuse to export them unless that target is exported too.

# Gives the folder of the system's header, or nothing if a line of it matches `too_old`.
function(_kith_find_header result cache_name header too_old)
  set(${result} "" PARENT_SCOPE)
  find_path(${cache_name} ${header} DOC "The folder of the ${header} that kith includes")
  if(${cache_name})
    file(STRINGS "${${cache_name}}/${header}" old_lines REGEX "${too_old}")
    if(NOT old_lines)
      set(${result} "${${cache_name}}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# xxHash is inlined, so only its header is needed: the engine's, else the system's, else the wrap's.
function(_kith_use_xxhash target)
  if(TARGET xxHash::xxhash)
    set(folder "$<TARGET_PROPERTY:xxHash::xxhash,INTERFACE_INCLUDE_DIRECTORIES>")
  else()
    _kith_find_header(folder kith_XXHASH_INCLUDE_DIR xxhash.h "define XXH_VERSION_MINOR +[0-7]$")
    if(folder)
      # A cross build may find it in the host's /usr/include, whose other headers must stay unseen.
      configure_file("${folder}/xxhash.h" system/xxhash.h COPYONLY)
      set(folder "${PROJECT_BINARY_DIR}/system")
    endif()
  endif()
  if(NOT folder)
    _kith_read_value(url subprojects/kith-xxhash.wrap "source_url = ([^\r\n]+)")
    _kith_read_value(hash subprojects/kith-xxhash.wrap "source_hash = ([0-9a-f]+)")
    include(FetchContent)
    FetchContent_Declare(kith_xxhash URL "${url}" URL_HASH SHA256=${hash})
    FetchContent_MakeAvailable(kith_xxhash)
    set(folder "${kith_xxhash_SOURCE_DIR}")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# Threads, and libm, where some C libraries keep the functions of <fenv.h>.
function(_kith_use_system_libraries target)
  if(NOT KITH_THREADS)
    target_compile_definitions(${target} PRIVATE KITHI_NO_THREADS)
  elseif(EMSCRIPTEN)
    # There, no file with an atomic links to a threaded program unless it was compiled for one.
    target_compile_options(${target} PUBLIC -pthread)
    target_link_options(${target} PUBLIC -pthread)
  elseif(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(${target} PRIVATE ${CMAKE_THREAD_LIBS_INIT})
  endif()
  if(UNIX)
    target_link_libraries(${target} PRIVATE m)
  endif()
endfunction()

# Gives the engine's target, else the system's library, else nothing: then there is no kith::scene.
function(_kith_find_jansson result)
  set(${result} "" PARENT_SCOPE)
  if(NOT KITH_SCENE AND NOT KITH_INSPECT)
    return()
  endif()
  foreach(name jansson::jansson jansson)
    if(TARGET ${name})
      set(${result} ${name} PARENT_SCOPE)
      return()
    endif()
  endforeach()

  _kith_find_header(folder kith_JANSSON_INCLUDE_DIR jansson.h
    "define JANSSON_MINOR_VERSION +([0-9]|10)$")
  find_library(kith_JANSSON_LIBRARY jansson DOC "The jansson that kith::scene links")
  string(TOUPPER "${KITH_SCENE}" wish)
  if(folder AND kith_JANSSON_LIBRARY)
    set(${result} "${kith_JANSSON_LIBRARY}" PARENT_SCOPE)
  elseif(wish STREQUAL "AUTO" AND NOT KITH_INSPECT)
    message(STATUS "kith: no jansson 2.11 or later was found, so there is no kith::scene")
  else()
    message(FATAL_ERROR "KITH_SCENE needs jansson 2.11 or later, and so does KITH_INSPECT: define "
      "its target before kith's, or set kith_JANSSON_INCLUDE_DIR and kith_JANSSON_LIBRARY.")
  endif()
endfunction()

# Links what _kith_find_jansson() gave.
function(_kith_use_jansson target jansson)
  if(TARGET "${jansson}")
    # Once installed, it is linked as -ljansson: the bare name would still mean the target.
    target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:${jansson}>
      $<INSTALL_INTERFACE:${CMAKE_LINK_LIBRARY_FLAG}jansson${CMAKE_LINK_LIBRARY_SUFFIX}>)
    # jansson's own build puts its headers here, and its target does not say so.
    set(folder "$<TARGET_PROPERTY:${jansson},BINARY_DIR>/include")
  else()
    target_link_libraries(${target} PRIVATE "${jansson}")
    set(folder "${kith_JANSSON_INCLUDE_DIR}")
  endif()
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()

# Links the system's libmicrohttpd, which has no CMake build of its own.
function(_kith_use_microhttpd target)
  find_path(kith_MICROHTTPD_INCLUDE_DIR microhttpd.h REQUIRED DOC "The folder of microhttpd.h")
  find_library(kith_MICROHTTPD_LIBRARY microhttpd REQUIRED DOC "What kith::inspect links")
  target_include_directories(${target} SYSTEM PRIVATE "${kith_MICROHTTPD_INCLUDE_DIR}")
  target_link_libraries(${target} PRIVATE "${kith_MICROHTTPD_LIBRARY}")
  if(WIN32)
    target_link_libraries(${target} PRIVATE ws2_32)
  endif()
endfunction()
