include(GNUInstallDirs)

set(desktop_id org.kernelshelf.KernelShelf)
set(files ${PROJECT_SOURCE_DIR}/packaging)

function(kshelf_install_program program package)
    install(TARGETS ${program} COMPONENT ${package})
    install(FILES ${files}/man/${program}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT ${package})
    set(notes ${CMAKE_INSTALL_DATAROOTDIR}/doc/${package})
    install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright DESTINATION ${notes} COMPONENT ${package})
    install(FILES ${files}/THIRD-PARTY.md DESTINATION ${notes} COMPONENT ${package})
    # These are compiled in, so their licences travel with the program. Debian keeps each beside its package.
    install(FILES ${python_grammar_licence} RENAME LICENSE.tree-sitter-python DESTINATION ${notes} COMPONENT ${package})
    foreach(library libboost1.74 libcli11 libdtl libeigen3 libexpected nlohmann-json3)
        install(FILES /usr/share/doc/${library}-dev/copyright RENAME LICENSE.${library} DESTINATION ${notes}
            COMPONENT ${package} OPTIONAL)
    endforeach()
endfunction()

kshelf_install_program(kshelf kshelf)
install(FILES ${files}/kshelf.bash RENAME kshelf
    DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/bash-completion/completions COMPONENT kshelf)
# Debian's zsh looks in the first folder below /usr, and in the second below /usr/local.
foreach(folder vendor-completions site-functions)
    install(FILES ${files}/kshelf.zsh RENAME _kshelf DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/zsh/${folder} COMPONENT kshelf)
endforeach()
if(KSHELF_DESKTOP)
    kshelf_install_program(kernelshelf kernel-shelf)
    set(share ${CMAKE_INSTALL_DATAROOTDIR})
    install(FILES ${files}/${desktop_id}.desktop DESTINATION ${share}/applications COMPONENT kernel-shelf)
    install(FILES ${files}/${desktop_id}.metainfo.xml DESTINATION ${share}/metainfo COMPONENT kernel-shelf)
    install(FILES ${PROJECT_SOURCE_DIR}/resources/icons/app.svg RENAME ${desktop_id}.svg
        DESTINATION ${share}/icons/hicolor/scalable/apps COMPONENT kernel-shelf)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${share}/doc/kernel-shelf COMPONENT kernel-shelf)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Kernel Shelf authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "browser and selector for the PyPTO-Pro kernel knowledge base")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
set(CPACK_DEBIAN_KSHELF_PACKAGE_NAME kshelf)
set(CPACK_DEBIAN_KSHELF_PACKAGE_SUGGESTS "git, python3-pytest, python3-torch")
set(CPACK_DEBIAN_KSHELF_DESCRIPTION "The command line, which needs no display.")
set(CPACK_DEBIAN_KERNEL-SHELF_PACKAGE_NAME kernel-shelf)
set(CPACK_DEBIAN_KERNEL-SHELF_DESCRIPTION "The desktop application.")
# These are loaded or started at run time, so no linker record names them.
set(CPACK_DEBIAN_KERNEL-SHELF_PACKAGE_DEPENDS
    "kshelf (= ${PROJECT_VERSION}), graphviz, libqt6webenginecore6-bin, qt6-qpa-plugins")
set(CPACK_DEBIAN_KERNEL-SHELF_PACKAGE_RECOMMENDS
    "fonts-inter, fonts-jetbrains-mono, fonts-noto-cjk, qt6-translations-l10n")
include(CPack)
