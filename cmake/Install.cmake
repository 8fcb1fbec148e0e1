# `cmake --install`, and the Debian package that `cpack` makes.

# The tool writes its own man page and completion, from the table that parses its flags.
foreach(kind man completion)
  add_custom_command(OUTPUT ${generated}/unswitch.${kind}
    COMMAND unswitch help --${kind} > ${generated}/unswitch.${kind} DEPENDS unswitch VERBATIM)
endforeach()
add_custom_target(manual ALL DEPENDS ${generated}/unswitch.man ${generated}/unswitch.completion)

install(TARGETS unswitch)
install(FILES ${generated}/unswitch.man DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME unswitch.1)
install(FILES ${generated}/unswitch.completion
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME unswitch)
install(DIRECTORY shaders/include/ TYPE INCLUDE)
install(DIRECTORY examples DESTINATION ${CMAKE_INSTALL_DATADIR}/unswitch)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN "*.json" EXCLUDE)
install(DIRECTORY docs/schema DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The unswitch project")
set(CPACK_PACKAGE_DESCRIPTION "Builds a shader in several forms, checks that they agree, and times them.")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, glslang-tools") # opened and run, so no scan of the binary finds them
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "mesa-vulkan-drivers | vulkan-icd, vulkan-validationlayers")
include(CPack)
