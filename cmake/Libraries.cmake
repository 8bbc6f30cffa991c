# Makes sure of the libraries in packages.txt, and names all that are missing at once.
option(TILEWRIGHT_FETCH "Unpack missing Debian packages into the build folder" ${SKBUILD})

string(CONCAT advice "On any Linux and without root, environment.yml gives a compiler and the libraries:\n"
  "  micromamba create -y -f environment.yml && micromamba activate tilewright\n")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} is too old to build Tilewright. ${advice}")
endif()

set(fetched ${PROJECT_BINARY_DIR}/packages)
list(APPEND CMAKE_PREFIX_PATH ${fetched}/usr)

# Conda's compiler goes with the libraries of its own environment, and never with the system's.
get_filename_component(compiler_prefix ${CMAKE_CXX_COMPILER}/../.. ABSOLUTE)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(PREPEND CMAKE_PREFIX_PATH ${compiler_prefix})
  list(APPEND CMAKE_IGNORE_PATH /usr/include /usr/local/include)
  # It puts that folder on the run-time path itself, which CMake misreads if it has padded the path.
  set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
else()
  find_program(APT_GET apt-get)
  set(Boost_USE_STATIC_LIBS ON)
endif()

# Sets `missing` to the packages whose header is nowhere, and `folders` to where the others are.
function(tilewright_find_headers)
  file(STRINGS ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/packages.txt rows REGEX "^[^#]")
  set(missing "")
  set(folders "")
  foreach(row ${rows})
    separate_arguments(row)
    list(GET row 0 header)
    list(GET row 1 package)
    find_path(${package}_HEADERS ${header})
    mark_as_advanced(${package}_HEADERS)
    if(${package}_HEADERS)
      list(APPEND folders ${${package}_HEADERS})
    else()
      list(APPEND missing ${package})
    endif()
  endforeach()
  set(missing ${missing} PARENT_SCOPE)
  set(folders ${folders} PARENT_SCOPE)
endfunction()

tilewright_find_headers()
if(missing AND TILEWRIGHT_FETCH AND APT_GET)
  list(JOIN missing " " names)
  message(STATUS "Unpacking into ${fetched}, without installing: ${names}")
  execute_process(COMMAND sh ${CMAKE_CURRENT_LIST_DIR}/fetch-packages.sh ${fetched} ${missing})
  tilewright_find_headers()
endif()
if(missing)
  list(JOIN missing " " names)
  message(FATAL_ERROR "Tilewright needs libraries that are not installed. On Debian or Ubuntu:\n"
    "  sudo apt-get install ${names}\n${advice}")
endif()
include_directories(SYSTEM ${folders})

# Not by way of $PATH, where conda's base environment has a fmt that does not match the headers.
find_package(Boost CONFIG REQUIRED COMPONENTS context NO_SYSTEM_ENVIRONMENT_PATH)
find_package(fmt 9 CONFIG NO_SYSTEM_ENVIRONMENT_PATH)
find_package(hwy 1 CONFIG NO_SYSTEM_ENVIRONMENT_PATH)
if(NOT fmt_FOUND OR NOT hwy_FOUND)
  message(FATAL_ERROR "Tilewright needs fmt 9 and Highway 1.0, or later ones. ${advice}")
endif()
find_package(Threads REQUIRED)
