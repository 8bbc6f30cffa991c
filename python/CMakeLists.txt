find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS src/core.cpp src/session.cpp)
target_link_libraries(_core PRIVATE tw_commands)
target_compile_definitions(_core PRIVATE TILEWRIGHT_VERSION="${PROJECT_VERSION}")
add_dependencies(_core tilewright)

if(SKBUILD)
  set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/_root/lib/tilewright)
  install(TARGETS _core DESTINATION ${SKBUILD_PLATLIB_DIR}/tilewright)
  install(FILES _tilewright_main.py DESTINATION ${SKBUILD_PLATLIB_DIR})
  return()
endif()

# With PYTHONPATH=build/python, the package works from the build tree.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tilewright)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package}/_root)
foreach(folder bin include libexec share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${package}/_root/${folder} SYMBOLIC)
endforeach()
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py tilewright/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
