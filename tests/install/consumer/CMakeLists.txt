cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(TILEWRIGHT_SOURCE)
  add_subdirectory(${TILEWRIGHT_SOURCE} tilewright)
else()
  find_package(tilewright 0.1 REQUIRED)
endif()

add_executable(consumer consumer.cpp)
target_link_libraries(consumer PRIVATE tilewright::planner)
set_target_properties(consumer PROPERTIES CXX_STANDARD 11)
