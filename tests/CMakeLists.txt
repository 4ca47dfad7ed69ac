find_package(Qt6 6.4 REQUIRED COMPONENTS Network Test)
find_program(PYTHON python3 REQUIRED)
if(NOT MSVC)
    add_compile_options(-O0) # the code under test is optimised; the tests build in half the time without
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD)
    # GCC takes each source of a unit for a header, where a class must not use an unnamed namespace.
    add_compile_options(-Wno-subobject-linkage)
endif()
set(CMAKE_AUTOMOC_COMPILER_PREDEFINES OFF) # or the compiler is asked for them once for each test

kshelf_sources(support_sources support)
list(FILTER support_sources EXCLUDE REGEX "/desk[^/]*$|/preload/")
add_library(kshelf_test_support STATIC ${support_sources})
target_link_libraries(kshelf_test_support PUBLIC kshelf_core Qt6::Test)
target_compile_definitions(kshelf_test_support PUBLIC
    KSHELF_SOURCE_DIR="${PROJECT_SOURCE_DIR}" KSHELF_PROGRAM="$<TARGET_FILE:kshelf>" KSHELF_PYTHON="${PYTHON}"
    KSHELF_COMPILER="${CMAKE_CXX_COMPILER}")
add_dependencies(kshelf_test_support kshelf)
kshelf_precompile(kshelf_test_support <QTest>)
kshelf_unite_folders(kshelf_test_support)

# One program for each *_test.cpp in the folder. Further arguments start it; in them, @display@ differs for each.
function(kshelf_tests folder library)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
    set(display 100)
    foreach(source ${sources})
        get_filename_component(name ${source} NAME_WE)
        add_executable(${name} ${source})
        set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
        target_link_libraries(${name} PRIVATE ${library})
        target_precompile_headers(${name} REUSE_FROM ${library})
        math(EXPR display "${display} + 10")
        string(CONFIGURE "${ARGN}" launcher @ONLY)
        add_test(NAME ${folder}/${name} COMMAND ${launcher} $<TARGET_FILE:${name}>)
        set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 600 ENVIRONMENT "LC_ALL=C.UTF-8;QT_QPA_PLATFORM=xcb")
    endforeach()
endfunction()

kshelf_tests(core kshelf_test_support)
kshelf_tests(app kshelf_test_support)
target_link_libraries(fuzz_findings_test PRIVATE kshelf_fuzz_targets)
add_library(write_fault MODULE support/preload/write_fault.cpp)
target_link_libraries(write_fault PRIVATE kshelf_options ${CMAKE_DL_LIBS})
add_dependencies(limits_test write_fault)
set_source_files_properties(app/limits_test.cpp PROPERTIES COMPILE_DEFINITIONS KSHELF_WRITE_FAULT="$<TARGET_FILE:write_fault>")

find_program(NEOVIM nvim REQUIRED)
add_test(NAME app/lsp/protocol_test COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/lsp/protocol_test.py)
add_test(NAME app/lsp/neovim_test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND ${NEOVIM} --headless --clean -n -c "luafile tests/app/lsp/neovim_test.lua")
set_tests_properties(app/lsp/protocol_test app/lsp/neovim_test PROPERTIES TIMEOUT 600
    ENVIRONMENT "LC_ALL=C.UTF-8;KSHELF=$<TARGET_FILE:kshelf>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}"
    ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:kshelf>;KSHELF_KB=unset:")

if(NOT CMAKE_BUILD_TYPE STREQUAL Sanitize) # it uses `kshelf test`, and Python cannot load a library built with ASan
    add_test(NAME app/manual_test COMMAND ${PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/app/manual_test.py)
    set_tests_properties(app/manual_test PROPERTIES TIMEOUT 600 ENVIRONMENT LC_ALL=C.UTF-8
        ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:$<TARGET_FILE_DIR:kshelf>;KSHELF_KB=unset:")
endif()

if(KSHELF_DESKTOP)
    find_program(XVFB_RUN xvfb-run REQUIRED)
    file(GLOB desk_sources CONFIGURE_DEPENDS support/desk*.cpp)
    add_library(kshelf_window_support STATIC ${desk_sources})
    target_link_libraries(kshelf_window_support PUBLIC kshelf_ui kshelf_test_support Qt6::Network)
    target_compile_definitions(kshelf_window_support PUBLIC KSHELF_WINDOW="$<TARGET_FILE:kernelshelf>")
    add_dependencies(kshelf_window_support kernelshelf)
    kshelf_precompile(kshelf_window_support <QApplication> <QMainWindow> <QTest>)
    # Two xvfb-run that look for a free display from the same number can pick the same one.
    kshelf_tests(ui kshelf_window_support
        ${XVFB_RUN} --server-num=@display@ --auto-servernum "--server-args=-screen 0 1440x900x24")
    get_directory_property(all_tests TESTS)
    list(FILTER all_tests INCLUDE REGEX ^ui/)
    set_property(TEST ${all_tests} PROPERTY ENVIRONMENT_MODIFICATION
        # Or Qt would use the developer's own bus, or fork to start one, which can deadlock under ASan.
        DBUS_SESSION_BUS_ADDRESS=set:disabled:
        # Qt WebEngine 6.4 deletes an object of its own through the wrong type, and ASan cannot excuse one library.
        ASAN_OPTIONS=path_list_append:new_delete_type_mismatch=0
        LSAN_OPTIONS=path_list_append:suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/foreign_leaks.txt)
endif()

# Run by hand (docs/measurements.md). They are built here so that they cannot rot.
if(KSHELF_DESKTOP)
    foreach(name bare_window timed_window)
        add_executable(${name} benchmarks/${name}.cpp)
        set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    endforeach()
    target_link_libraries(bare_window PRIVATE kshelf_options Qt6::WebEngineWidgets)
    target_link_libraries(timed_window PRIVATE kshelf_ui)
endif()
