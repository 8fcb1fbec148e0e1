# A Vulkan program for `capture` and `apply` to run. It reads its modules from its own folder.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(host ${sources})
target_compile_definitions(host PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(host PRIVATE unswitch_options unswitch_volk Threads::Threads)
if(UNSWITCH_SANITIZE)
  target_sources(host PRIVATE ../faults/driver_leaks.c)
endif()

find_program(GLSLANG glslangValidator REQUIRED)
function(host_module name shader)
  add_custom_command(OUTPUT ${name}.spv DEPENDS shaders/${shader}.comp VERBATIM
    COMMAND ${GLSLANG} --quiet -V ${ARGN} -o ${name}.spv ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader}.comp)
  target_sources(host PRIVATE ${name}.spv)
endfunction()

foreach(shader stir sum storage_images sampled_images texel_buffers)
  host_module(${shader} ${shader})
endforeach()
foreach(place pushed uniform stored)
  host_module(${place}_addresses addresses --target-env vulkan1.2 -DPLACE_${place})
endforeach()
host_module(subgroups subgroups --target-env vulkan1.1)
