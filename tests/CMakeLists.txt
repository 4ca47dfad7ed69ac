find_package(Qt6 6.4 REQUIRED COMPONENTS Test)
find_program(PYTHON python3 REQUIRED)

add_library(kshelf_test_support STATIC support/shelf.cpp support/process.cpp)
target_link_libraries(kshelf_test_support PUBLIC kshelf_core Qt6::Test)
target_compile_definitions(kshelf_test_support PUBLIC
    KSHELF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KSHELF_PROGRAM="$<TARGET_FILE:kshelf>" KSHELF_PYTHON="${PYTHON}")
add_dependencies(kshelf_test_support kshelf)

# One program for each *_test.cpp in the folder.
function(kshelf_tests folder library)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        target_link_libraries(${name} PRIVATE ${library})
        add_test(NAME ${folder}/${name} COMMAND ${ARGN} $<TARGET_FILE:${name}>)
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "LC_ALL=C.UTF-8;QT_QPA_PLATFORM=xcb")
    endforeach()
endfunction()

kshelf_tests(core kshelf_test_support)
kshelf_tests(app kshelf_test_support)
if(KSHELF_DESKTOP)
    find_program(XVFB_RUN xvfb-run REQUIRED)
    add_library(kshelf_window_support STATIC support/desk.cpp)
    target_link_libraries(kshelf_window_support PUBLIC kshelf_ui kshelf_test_support)
    kshelf_tests(ui kshelf_window_support ${XVFB_RUN} --auto-servernum "--server-args=-screen 0 1440x900x24")
    # Two xvfb-run at once can pick the same display.
    get_directory_property(all_tests TESTS)
    list(FILTER all_tests INCLUDE REGEX ^ui/)
    set_tests_properties(${all_tests} PROPERTIES RESOURCE_LOCK display)
endif()
