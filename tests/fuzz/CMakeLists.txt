# Only the parsers and what they need, so that the fuzzers build quickly.
set(sources
  cases/attribute.cpp cases/case_maker.cpp cases/shapes.cpp cases/type_combinations.cpp
  cases/verdict.cpp commands/baseline.cpp report/findings.cpp)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(fuzzed STATIC EXCLUDE_FROM_ALL ${sources} entry.cpp)
target_link_libraries(fuzzed PUBLIC tw_generate)

# Each folder of seeds has a fuzzer of its name.
add_custom_target(fuzzers)
file(GLOB parsers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/seeds seeds/*)
foreach(parser ${parsers})
  add_executable(fuzz_${parser} EXCLUDE_FROM_ALL ${parser}.cpp)
  target_link_libraries(fuzz_${parser} PRIVATE fuzzed -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${parser})
endforeach()
