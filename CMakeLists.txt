cmake_minimum_required(VERSION 3.25)
project(KernelShelf VERSION 0.1.0 LANGUAGES C CXX)

option(KSHELF_DESKTOP "Build the desktop application as well as the command line" ON)
option(KSHELF_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
    set(CMAKE_C_COMPILER_LAUNCHER ${CCACHE})
    # Without these, ccache caches nothing that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros
        CCACHE_DEPEND=true ${CCACHE})
endif()

include(packaging/cmake/Dependencies.cmake)
include(packaging/cmake/Targets.cmake)

add_subdirectory(core)
if(KSHELF_DESKTOP)
    add_subdirectory(ui)
endif()
add_subdirectory(resources)
add_subdirectory(app)
if(KSHELF_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
