# One library for each folder. The arguments after its name are what it may include.
function(tilewright_part name)
  tilewright_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  add_library(tw_${name} STATIC ${sources})
  target_link_libraries(tw_${name} PUBLIC tilewright_options ${ARGN})
endfunction()

tilewright_part(base)
tilewright_part(protocol tw_base)
tilewright_part(io tw_base)
tilewright_part(plan tw_base)
find_library(UTF8PROC NAMES libutf8proc.a utf8proc REQUIRED)
tilewright_part(report tw_plan ${UTF8PROC})

# The worker's side: everything that touches an operator's code.
find_library(SLEEF sleef REQUIRED)
tilewright_part(simd tw_base hwy::hwy ${SLEEF})
tilewright_part(machine tw_simd Boost::context)
tilewright_part(sanitize tw_machine)
tilewright_part(timing tw_machine)
tilewright_part(history tw_machine)
tilewright_part(compile tw_base ${CMAKE_DL_LIBS})
tilewright_part(hostapi tw_compile)
tilewright_part(runtime tw_sanitize)

# The driver's side.
tilewright_part(pool tw_protocol)
tilewright_part(cases tw_io)
tilewright_part(oracle tw_cases tw_report)
tilewright_part(contract tw_cases tw_compile)
tilewright_part(sweep tw_oracle tw_contract)
tilewright_part(generate tw_io)
tilewright_part(programs tw_compile)
tilewright_part(commands tw_sweep tw_pool tw_generate tw_programs)

tilewright_sources(worker_sources ${CMAKE_CURRENT_SOURCE_DIR}/worker)
add_executable(tilewright-worker ${worker_sources})
# Operators are shared objects that call back into the worker, so nothing may be dropped from it.
target_link_libraries(tilewright-worker PRIVATE tw_sanitize tw_timing tw_history tw_protocol
  -Wl,--whole-archive $<TARGET_FILE:tw_machine> $<TARGET_FILE:tw_hostapi>
  $<TARGET_FILE:tw_runtime> -Wl,--no-whole-archive tw_runtime tw_machine tw_hostapi)
set_target_properties(tilewright-worker PROPERTIES ENABLE_EXPORTS ON
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/tilewright)

tilewright_sources(cli_sources ${CMAKE_CURRENT_SOURCE_DIR}/cli)
add_executable(tilewright ${cli_sources})
target_link_libraries(tilewright PRIVATE tw_commands)
add_dependencies(tilewright tilewright-worker)
# The TOML parser and CLI11 are slow to optimise, and read a few words once. With -O0, the linker
# would give the whole program these files' slow copies of the standard library's templates.
set_source_files_properties(io/settings_file.cpp cli/arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(cli/main.cpp report/sarif.cpp PROPERTIES
  COMPILE_DEFINITIONS TILEWRIGHT_VERSION="${PROJECT_VERSION}")
