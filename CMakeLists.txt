cmake_minimum_required(VERSION 4.4)
# HDF5's and MPI's finders compile C.
project(cyclotome VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# There are no modules, and nvcc cannot scan for them.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/LibraryDependencies.cmake)
include(cmake/Kernels.cmake)
include(cmake/Sources.cmake)

option(CYCLOTOME_PROGRAM "Build the program as well as the library" ${PROJECT_IS_TOP_LEVEL})
cmake_dependent_option(CYCLOTOME_TESTS "Build the tests" ON CYCLOTOME_PROGRAM OFF)
option(CYCLOTOME_WERROR "Treat warnings as errors" OFF)
add_compile_options(-Wall -Wextra $<$<BOOL:${CYCLOTOME_WERROR}>:-Werror>)

if(CYCLOTOME_PROGRAM)
  include(cmake/Dependencies.cmake)
  add_subdirectory(src)
else()
  include(cmake/Library.cmake)
endif()
if(CYCLOTOME_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
