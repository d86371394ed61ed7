# What CMakeLists.txt takes from meson's files, so that it is written once.

# Gives a file's text without its comments. CMake runs again when the file changes.
function(_kith_read result path)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${path}")
  file(READ "${PROJECT_SOURCE_DIR}/${path}" text)
  string(REGEX REPLACE "#[^\n]*" "" text "${text}")
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Gives what the pattern's group matches first in a file.
function(_kith_read_value result path pattern)
  _kith_read(text "${path}")
  if(NOT text MATCHES "${pattern}")
    message(FATAL_ERROR "kith's ${path} has nothing that matches ${pattern}")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# Gives the files of every `GROUP_sources += files(...)` in the folders of src/.
function(_kith_read_sources result group)
  _kith_read(top src/meson.build)
  string(REGEX MATCHALL "subdir\\('[^']+'" folders "${top}")
  list(TRANSFORM folders REPLACE ".*'(.+)'" "\\1")
  set(sources "")
  foreach(folder IN LISTS folders ITEMS scene replica inspect)
    _kith_read(text "src/${folder}/meson.build")
    string(REGEX MATCHALL "${group}_sources \\+?= files\\([^)]*" calls "${text}")
    string(REGEX MATCHALL "'[^']+'" names "${calls}")
    list(TRANSFORM names REPLACE "'(.+)'" "src/${folder}/\\1")
    list(APPEND sources ${names})
  endforeach()
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

_kith_read_value(VERSION meson.build "[ \n]version: '([^']+)'")
