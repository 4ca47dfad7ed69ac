# What `kshelf test` runs. It lies in ../lib/kshelf from the program, in the build folder as when installed.
set(folder ${PROJECT_BINARY_DIR}/lib/kshelf)

add_library(kshelf_engine MODULE engine.cpp)
target_link_libraries(kshelf_engine PRIVATE kshelf_core)
target_link_options(kshelf_engine PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/engine.map,--as-needed,--enable-new-dtags)
# With a path of its own it gets the Qt that it was built for, though a conda Python looks in its own folder first.
set_target_properties(kshelf_engine PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder}
    BUILD_WITH_INSTALL_RPATH ON)
get_target_property(qt_library Qt6::Core LOCATION)
cmake_path(GET qt_library PARENT_PATH qt_folder)
target_link_options(kshelf_engine PRIVATE LINKER:-rpath,${qt_folder})
install(TARGETS kshelf_engine LIBRARY DESTINATION lib/kshelf COMPONENT kshelf)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py)
foreach(script ${scripts})
    add_custom_command(OUTPUT ${folder}/${script} DEPENDS ${script}
        COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${folder}/${script})
    target_sources(kshelf_engine PRIVATE ${folder}/${script})
    cmake_path(GET script PARENT_PATH package)
    install(FILES ${script} DESTINATION lib/kshelf/${package} COMPONENT kshelf)
endforeach()
