find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(WEFT_DEPENDENCIES REQUIRED IMPORTED_TARGET jansson inih libarchive lapacke)
find_path(WEFT_RANDOM123_DIR Random123/philox.h REQUIRED)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.c)
add_library(weft_objects OBJECT ${library_sources})
set_target_properties(weft_objects PROPERTIES POSITION_INDEPENDENT_CODE ON
                                              C_VISIBILITY_PRESET hidden)
# Packing neighbouring fields into vector registers only slows the engine's loops.
target_compile_options(weft_objects PRIVATE -fno-semantic-interposition -fno-tree-slp-vectorize)
target_compile_definitions(weft_objects PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
target_include_directories(weft_objects PUBLIC include PRIVATE src)
target_include_directories(weft_objects SYSTEM PUBLIC ${WEFT_RANDOM123_DIR})
target_link_libraries(weft_objects PUBLIC PkgConfig::WEFT_DEPENDENCIES OpenMP::OpenMP_C m)
