cmake_minimum_required(VERSION 3.22)
project(unswitch VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Measures what run-time choices cost in Vulkan compute shaders")

option(UNSWITCH_TESTS "Build the tests (needs cmocka)" OFF)
option(UNSWITCH_FUZZ "With the tests, build the fuzz targets (needs clang)" OFF)
option(UNSWITCH_CUDA "With the tests, build the CUDA peer of the study mixed" OFF)
option(UNSWITCH_WERROR "Treat warnings as errors" OFF)
set(UNSWITCH_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Dependencies.cmake)
include(cmake/Studies.cmake)

add_library(unswitch_options INTERFACE)
target_compile_options(unswitch_options INTERFACE
  -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wcast-qual
  -Wwrite-strings -Wformat=2 -Wundef -Wvla -Wdouble-promotion
  -Wno-missing-field-initializers # zero is every field's default
  -ffp-contract=off               # CPU references round the same way on every host
  $<$<BOOL:${UNSWITCH_WERROR}>:-Werror>)
if(UNSWITCH_SANITIZE)
  target_compile_options(unswitch_options INTERFACE
    -fsanitize=${UNSWITCH_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(unswitch_options INTERFACE -fsanitize=${UNSWITCH_SANITIZE})
endif()

file(GLOB core_sources CONFIGURE_DEPENDS src/*/*.c)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB reflection_sources CONFIGURE_DEPENDS src/base/*.c src/model/*.c src/spirv/*.c)
list(REMOVE_ITEM core_sources ${cli_sources} ${reflection_sources})

# The folders that the layer shares. It takes only what it calls, which needs none of the dependencies.
add_library(unswitch_reflection STATIC ${reflection_sources})
set_target_properties(unswitch_reflection PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_compile_options(unswitch_reflection PRIVATE -ffunction-sections -fdata-sections)
target_include_directories(unswitch_reflection PUBLIC src)
target_include_directories(unswitch_reflection SYSTEM PUBLIC
  $<TARGET_PROPERTY:unswitch_dependencies,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(unswitch_reflection PUBLIC unswitch_options)

add_library(unswitch_core STATIC ${core_sources} ${generated_study_sources})
target_include_directories(unswitch_core PUBLIC src shaders ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(unswitch_core PUBLIC UNSWITCH_VERSION="${PROJECT_VERSION}")
include(GNUInstallDirs)
set(installed_layer ${CMAKE_INSTALL_LIBDIR}/unswitch)
file(RELATIVE_PATH layer_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/unswitch)
set_source_files_properties(src/capture/launch.c PROPERTIES
  COMPILE_DEFINITIONS UNSWITCH_INSTALLED_LAYER="${layer_from_program}")
target_link_libraries(unswitch_core PUBLIC unswitch_reflection unswitch_dependencies)

add_executable(unswitch ${cli_sources})
target_link_libraries(unswitch PRIVATE unswitch_core)

include(cmake/Layer.cmake)
add_executable(search_replay scripts/bench/search_replay.c) # for search.py; not installed
target_link_libraries(search_replay PRIVATE unswitch_core)

include(cmake/Install.cmake)

if(UNSWITCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
