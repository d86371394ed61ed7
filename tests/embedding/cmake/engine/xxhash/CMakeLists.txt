# An engine's own xxHash, which kith must not link. The test adds the header.
add_library(xxhash INTERFACE)
add_library(xxHash::xxhash ALIAS xxhash)
target_include_directories(xxhash INTERFACE .)
target_link_libraries(xxhash INTERFACE no-such-library)
