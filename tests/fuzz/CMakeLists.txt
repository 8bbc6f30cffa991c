# Only the parsers' folders, and two files from large ones, so that the fuzzers build quickly.
set(src ${PROJECT_SOURCE_DIR}/src)
add_library(fuzzed STATIC EXCLUDE_FROM_ALL
  entry.cpp ${src}/commands/baseline.cpp ${src}/report/relative_path.cpp)
set_target_properties(fuzzed PROPERTIES UNITY_BUILD OFF)
target_link_libraries(fuzzed PUBLIC tw_contract tw_generate tw_programs)

# Each folder of seeds has a fuzzer of its name.
add_custom_target(fuzzers)
file(GLOB parsers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(parser ${parsers})
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${parser})
endforeach()
