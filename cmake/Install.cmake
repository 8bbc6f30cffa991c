# What `cmake --install` and a wheel hold. The program finds its parts by these relative paths.
include(CMakePackageConfigHelpers)

install(DIRECTORY include/tilewright DESTINATION include)
set_target_properties(tilewright_planner PROPERTIES EXPORT_NAME planner)
install(TARGETS tilewright_planner EXPORT tilewright)
install(EXPORT tilewright NAMESPACE tilewright:: FILE tilewrightConfig.cmake
  DESTINATION share/cmake/tilewright)
write_basic_package_version_file(tilewrightConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/tilewrightConfigVersion.cmake DESTINATION share/cmake/tilewright)

if(NOT TARGET tilewright-worker)
  return()
endif()
install(TARGETS tilewright DESTINATION bin)
install(TARGETS tilewright-worker DESTINATION libexec/tilewright)
install(DIRECTORY ascendc DESTINATION share/tilewright)
install(FILES python/tilewright/_reference.py DESTINATION share/tilewright RENAME reference.py)
install(FILES src/commands/gdb_session.py DESTINATION share/tilewright)
install(FILES LICENSE NOTICE DESTINATION share/doc/tilewright)
install(DIRECTORY licenses DESTINATION share/doc/tilewright)

# A wheel carries every shared library but the compiler's own, so that it needs no package.
if(SKBUILD OR TILEWRIGHT_FETCH)
  set_target_properties(tilewright PROPERTIES INSTALL_RPATH $ORIGIN/../lib/tilewright)
  set_target_properties(tilewright-worker PROPERTIES INSTALL_RPATH $ORIGIN/../../lib/tilewright)
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES
      EXECUTABLES "$<TARGET_FILE:tilewright>" "$<TARGET_FILE:tilewright-worker>"
      RESOLVED_DEPENDENCIES_VAR libraries
      PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|atomic|gcc_s|stdc[+][+])[.]")
    foreach(library ${libraries})
      cmake_path(GET library FILENAME name)
      file(REAL_PATH "${library}" real)
      file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/lib/tilewright" RENAME "${name}")
    endforeach()
  ]])
endif()
