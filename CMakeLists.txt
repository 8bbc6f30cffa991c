cmake_minimum_required(VERSION 3.21)
project(tilewright VERSION 0.1.0 LANGUAGES CXX)

add_library(tilewright_planner INTERFACE)
add_library(tilewright::planner ALIAS tilewright_planner)
target_include_directories(tilewright_planner INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(tilewright_planner INTERFACE cxx_std_11)

option(TILEWRIGHT_PROGRAM "Build the program, and not only the planner" ${PROJECT_IS_TOP_LEVEL})
option(TILEWRIGHT_TESTS "Build the tests and benchmarks" OFF)

if(TILEWRIGHT_PROGRAM)
  include(cmake/Program.cmake)
  add_subdirectory(src)
  if(TILEWRIGHT_TESTS)
    enable_testing()
    add_subdirectory(tests)
  endif()
endif()
