# Which requests find_package(kith) meets, and which it refuses.

function(expect is_met)
  find_package(kith ${ARGN} QUIET NO_DEFAULT_PATH PATHS ${CMAKE_PREFIX_PATH})
  if(is_met AND NOT kith_FOUND)
    message(SEND_ERROR "refused: find_package(kith ${ARGN})")
  elseif(kith_FOUND AND NOT is_met)
    message(SEND_ERROR "not refused: find_package(kith ${ARGN})")
  endif()
  set(kith_VERSION "${kith_VERSION}" PARENT_SCOPE)
endfunction()

# Before any request is met: a target that exists is not made again.
if(INSTALLED_KIND STREQUAL "shared")
  set(kith_USE_STATIC_LIBS ON)
  expect(NO)
  unset(kith_USE_STATIC_LIBS)
endif()

expect(YES)
set(version "${kith_VERSION}")
expect(YES 0.0.1)
expect(YES ${version} EXACT)
expect(YES 0.0.1...${version})
expect(NO 0.0.1 EXACT)
expect(NO ${version}.1)
expect(NO 0.0.1...<${version})
expect(NO 0.0.1...0.0.2)

expect(${WITH_SCENES} COMPONENTS scene)
expect(YES OPTIONAL_COMPONENTS scene physics)
expect(NO COMPONENTS physics)

math(EXPR CMAKE_SIZEOF_VOID_P "12 - ${CMAKE_SIZEOF_VOID_P}")
expect(NO)
