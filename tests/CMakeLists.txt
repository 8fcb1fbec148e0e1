# tests/FOLDER/test_NAME.c is the cmocka program FOLDER_NAME. The other C files of its folder, and those of
# tests/support, are linked into it.
pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC unswitch_core PkgConfig::cmocka)

file(GLOB tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.c)
foreach(test IN LISTS tests)
  get_filename_component(folder ${test} DIRECTORY)
  if(NOT TARGET ${folder}_helpers)
    file(GLOB helpers CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER helpers EXCLUDE REGEX "/test_[^/]*$")
    if(helpers)
      add_library(${folder}_helpers STATIC ${helpers})
      target_link_libraries(${folder}_helpers PUBLIC test_support)
    else()
      add_library(${folder}_helpers ALIAS test_support)
    endif()
  endif()
  string(REGEX REPLACE "/test_(.*)\\.c" "_\\1" name ${test})
  add_executable(${name} ${test})
  target_link_libraries(${name} PRIVATE ${folder}_helpers)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

target_sources(layer_memory PRIVATE ${PROJECT_SOURCE_DIR}/layer/handle_map.c)
target_include_directories(layer_memory PRIVATE ${PROJECT_SOURCE_DIR}/layer)

# The stand-in for the Vulkan loader, with which tests/e2e/test_faults.py makes calls fail.
find_library(VULKAN_LOADER vulkan REQUIRED)
add_library(faulty_loader SHARED faults/loader.c faults/lies.c)
target_include_directories(faulty_loader PRIVATE .)
target_include_directories(faulty_loader SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR})
target_compile_definitions(faulty_loader PRIVATE REAL_LOADER="${VULKAN_LOADER}" _POSIX_C_SOURCE=200809L)
target_link_libraries(faulty_loader PRIVATE unswitch_options ${CMAKE_DL_LIBS})
set_target_properties(faulty_loader PROPERTIES OUTPUT_NAME vulkan SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY faults)

# The layer again, with allocations that fail on request.
add_library(faulty_layer MODULE faults/scarce_memory.c $<TARGET_OBJECTS:unswitch_layer>)
target_link_libraries(faulty_layer PRIVATE $<TARGET_PROPERTY:unswitch_layer,LINK_LIBRARIES>)
target_link_options(faulty_layer PRIVATE $<TARGET_PROPERTY:unswitch_layer,LINK_OPTIONS>
  LINKER:--wrap=calloc,--wrap=realloc)
set_target_properties(faulty_layer PROPERTIES OUTPUT_NAME unswitch_layer LIBRARY_OUTPUT_DIRECTORY faults/layer)
configure_file(../layer/unswitch_layer.json faults/layer/unswitch_layer.json COPYONLY)

add_subdirectory(host)

if(UNSWITCH_SANITIZE)
  add_library(driver_leaks OBJECT faults/driver_leaks.c)
  target_link_libraries(test_support INTERFACE $<TARGET_OBJECTS:driver_leaks>)
  target_sources(unswitch PRIVATE $<TARGET_OBJECTS:driver_leaks>)
endif()

if(UNSWITCH_FUZZ)
  file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/fuzz_*.c)
  add_custom_target(fuzzers)
  foreach(source IN LISTS fuzz_targets)
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_include_directories(${name} PRIVATE .)
    target_link_libraries(${name} PRIVATE unswitch_core -fsanitize=fuzzer)
    add_dependencies(fuzzers ${name})
  endforeach()
endif()

if(UNSWITCH_CUDA)
  add_subdirectory(cuda)
endif()
