# Everything comes from the system, or from the Vulkan SDK where VULKAN_SDK names one.
if(DEFINED ENV{VULKAN_SDK})
  list(PREPEND CMAKE_PREFIX_PATH "$ENV{VULKAN_SDK}")
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)

find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h REQUIRED)
find_path(VOLK_DIR volk.c PATH_SUFFIXES volk Volk REQUIRED)
find_path(SPIRV_HEADERS_INCLUDE_DIR spirv/unified1/spirv.h REQUIRED)
find_path(SPIRV_TOOLS_INCLUDE_DIR spirv-tools/libspirv.h REQUIRED)
find_library(SPIRV_TOOLS_LIBRARY NAMES SPIRV-Tools SPIRV-Tools-shared REQUIRED)
set(CXX_RUNTIME $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>) # SPIRV-Tools is C++ behind a C interface

# volk opens the Vulkan loader at run time, so commands that need no GPU work without one.
add_library(unswitch_volk STATIC ${VOLK_DIR}/volk.c)
target_include_directories(unswitch_volk SYSTEM PUBLIC ${VULKAN_INCLUDE_DIR} ${VOLK_DIR})
target_link_libraries(unswitch_volk PUBLIC ${CMAKE_DL_LIBS})

add_library(unswitch_dependencies INTERFACE)
target_include_directories(unswitch_dependencies SYSTEM INTERFACE
  ${SPIRV_HEADERS_INCLUDE_DIR} ${SPIRV_TOOLS_INCLUDE_DIR})
target_link_libraries(unswitch_dependencies INTERFACE
  unswitch_volk PkgConfig::jansson PkgConfig::yaml PkgConfig::png PkgConfig::utf8proc PkgConfig::muparser
  ${SPIRV_TOOLS_LIBRARY} ${CXX_RUNTIME} Threads::Threads m)
