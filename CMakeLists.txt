cmake_minimum_required(VERSION 3.20)
project(weft VERSION 0.1.0 LANGUAGES C DESCRIPTION "A workbench for interconnection networks")

if(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(WEFT_TESTS "Build the tests" OFF)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/compiler.cmake)
include(cmake/library.cmake)
include(cmake/programs.cmake)
include(cmake/mpi.cmake)
if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
