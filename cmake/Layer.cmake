# The Vulkan layer of `capture` and `apply`. It is loaded into other programs, so it shows them one symbol and
# brings no library but libc.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
add_library(unswitch_layer MODULE ${layer_sources})
set_target_properties(unswitch_layer PROPERTIES C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY layer)
target_compile_definitions(unswitch_layer PRIVATE _GNU_SOURCE XXH_INLINE_ALL VK_NO_PROTOTYPES)
target_include_directories(unswitch_layer SYSTEM PRIVATE ${VULKAN_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(unswitch_layer PRIVATE unswitch_reflection Threads::Threads m)
# The loader unloads a layer with its instance, but this one has handlers for exit and fork.
target_link_options(unswitch_layer PRIVATE LINKER:-z,nodelete LINKER:--gc-sections)
if(NOT UNSWITCH_SANITIZE)
  target_link_options(unswitch_layer PRIVATE LINKER:-z,defs)
endif()
add_dependencies(unswitch unswitch_layer)

configure_file(layer/unswitch_layer.json layer/unswitch_layer.json COPYONLY)
install(TARGETS unswitch_layer LIBRARY DESTINATION ${installed_layer})
install(FILES layer/unswitch_layer.json DESTINATION ${installed_layer})
