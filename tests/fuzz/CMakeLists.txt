# Only the parsers and what they need, so that the fuzzers build quickly.
set(src ${PROJECT_SOURCE_DIR}/src)
add_library(fuzzed STATIC EXCLUDE_FROM_ALL
  ${src}/cases/attribute.cpp ${src}/cases/case_maker.cpp ${src}/cases/type_combinations.cpp ${src}/cases/shapes.cpp
  ${src}/cases/verdict.cpp entry.cpp)
target_link_libraries(fuzzed PUBLIC tw_generate)

add_custom_target(fuzzers)
foreach(parser formula npy settings shape)
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${parser})
endforeach()
