# An engine's own jansson, made of the system's. As in jansson's own build, the target is not
# exported and does not say where its headers are.
find_path(system_include jansson.h NO_CACHE REQUIRED)
file(COPY ${system_include}/jansson.h ${system_include}/jansson_config.h DESTINATION include)
add_library(jansson INTERFACE)
target_link_libraries(jansson INTERFACE -ljansson)
