# Installs kith beside the engine, for find_package(kith). CMake exports an engine's target only if
# all that it links is exported too.

# GNUInstallDirs is the engine's to include: it would move the engine's own files.
if(NOT CMAKE_INSTALL_LIBDIR)
  set(CMAKE_INSTALL_LIBDIR lib)
endif()
if(NOT CMAKE_INSTALL_INCLUDEDIR)
  set(CMAKE_INSTALL_INCLUDEDIR include)
endif()

install(TARGETS kith EXPORT kith INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/kith TYPE INCLUDE REGEX "/(scene|replica|inspect)\\.h$" EXCLUDE)
foreach(part IN ITEMS scene replica inspect)
  if(TARGET kith-${part})
    install(TARGETS kith-${part} EXPORT kith)
    install(FILES include/kith/${part}.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/kith")
  endif()
endforeach()

set(CONFIG_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/kith")
set(POINTER_SIZE ${CMAKE_SIZEOF_VOID_P})
configure_file(cmake/kithConfigVersion.cmake.in kithConfigVersion.cmake @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/kithConfigVersion.cmake" DESTINATION "${CONFIG_DIR}")
install(EXPORT kith NAMESPACE kith:: FILE kithConfig.cmake DESTINATION "${CONFIG_DIR}")

# The same for an engine that exports its build tree. There kith-scene would name the engine's
# jansson, which jansson's own build does not export.
if(TARGET "${jansson}")
  set(_kith_replica "")
  if(TARGET kith-replica)
    set(_kith_replica kith-replica)
  endif()
  export(TARGETS kith ${_kith_replica} NAMESPACE kith:: FILE kithConfig.cmake)
else()
  export(EXPORT kith NAMESPACE kith:: FILE kithConfig.cmake)
endif()
