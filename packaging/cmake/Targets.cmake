# What every target of ours is compiled with.
add_library(kshelf_options INTERFACE)
target_include_directories(kshelf_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(kshelf_options INTERFACE QT_DISABLE_DEPRECATED_BEFORE=0x060400)
if(MSVC)
    target_compile_options(kshelf_options INTERFACE /W4 /WX /utf-8)
else()
    # Aggregates are built with designated initialisers, and their other members have defaults.
    target_compile_options(kshelf_options INTERFACE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers -Werror)
    # -O3 builds slower for no gain here.
    string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        # GCC 12 reports an overlap inside std::string's own operator+ (GCC bug 105329).
        target_compile_options(kshelf_options INTERFACE -Wno-restrict)
    elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
        # libstdc++ 12's own stable_sort calls a function that it marks as deprecated.
        target_compile_options(kshelf_options INTERFACE -Wno-deprecated-declarations)
    endif()
endif()

# Sets `result` to the sources below the current folder, so that a new file needs no line in a list.
function(kshelf_sources result)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE sources)
    list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE headers)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${sources} ${headers})
    set(${result} ${found} PARENT_SCOPE)
endfunction()

# Parsing these headers is most of the time that a small source takes to compile.
function(kshelf_precompile target)
    target_precompile_headers(${target} PRIVATE
        <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <string> <vector>
        <boost/algorithm/string/join.hpp> <boost/algorithm/string/predicate.hpp> <fmt/format.h> <tl/expected.hpp> ${ARGN})
endfunction()

# With CMAKE_UNITY_BUILD, each folder of the target is compiled as one unit, which instantiates its templates once.
function(kshelf_unite_folders target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
        # Our namespaces share some names, so a file that opens one must not meet a file that does not.
        file(STRINGS ${source} opened REGEX "^using namespace ")
        string(MAKE_C_IDENTIFIER "${folder}${opened}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()
