cmake_minimum_required(VERSION 3.25)
# HDF5's and MPI's finders compile C.
project(cyclotome VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Dependencies.cmake)
include(cmake/Kernels.cmake)
include(cmake/Sources.cmake)

option(CYCLOTOME_TESTS "Build the tests" ON)
option(CYCLOTOME_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CYCLOTOME_WERROR}>:-Werror>)

add_subdirectory(src)
if(CYCLOTOME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
