# Settings and libraries that every part of the program shares.
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)

# Most of a file's compile time goes on headers and templates that its neighbours have too.
option(CMAKE_UNITY_BUILD "Compile the files of each folder as one" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "How many files to compile as one; 0 is all")

# The build tree has the layout of an installation, so the program finds its parts in one way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tilewright)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/ascendc ${PROJECT_BINARY_DIR}/share/tilewright/ascendc SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/python/tilewright/_reference.py
  ${PROJECT_BINARY_DIR}/share/tilewright/reference.py SYMBOLIC)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/commands/gdb_session.py
  ${PROJECT_BINARY_DIR}/share/tilewright/gdb_session.py SYMBOLIC)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/Libraries.cmake)

add_library(tilewright_options INTERFACE)
target_include_directories(tilewright_options INTERFACE
  ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/ascendc)
# A fused multiply-add would make results depend on the SIMD target.
target_compile_options(tilewright_options INTERFACE -Wall -Wextra -Wno-missing-field-initializers -ffp-contract=off)
target_link_libraries(tilewright_options INTERFACE tilewright::planner fmt::fmt Threads::Threads)

# Sets `out` to the source files below `folder`.
function(tilewright_sources out folder)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${folder}/*.cpp)
  if(folder MATCHES "/simd$")  # Highway includes such a file again for each SIMD target.
    set_source_files_properties(${found} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  endif()
  set(${out} ${found} PARENT_SCOPE)
endfunction()
