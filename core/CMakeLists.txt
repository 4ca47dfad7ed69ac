kshelf_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_library(kshelf_core STATIC ${sources})
target_include_directories(kshelf_core SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
target_link_libraries(kshelf_core
    PUBLIC kshelf_options Boost::headers fmt::fmt nlohmann_json::nlohmann_json tl::expected Qt6::Core
    PRIVATE Eigen3::Eigen Qt6::Concurrent ICU::uc ICU::i18n OpenSSL::Crypto PkgConfig::CmarkGfm
            python_grammar PkgConfig::TreeSitter)
set_source_files_properties(base/version.cpp PROPERTIES COMPILE_DEFINITIONS KSHELF_VERSION="${PROJECT_VERSION}")
kshelf_precompile(kshelf_core <QString>)
kshelf_unite_folders(kshelf_core)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    # dtl has a member that nothing calls, and that cannot compile.
    set_source_files_properties(base/diff.cpp review/changes/code_changes.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
endif()

# The dry run's loops over elements vectorise only with these. The last keeps rounding alike on every CPU, outside Eigen.
if(NOT MSVC)
    list(FILTER sources INCLUDE REGEX "/run/(model/(array|dtype)|operations/tile/.*)\\.cpp$")
    set_source_files_properties(${sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON
        COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3>;-fno-math-errno;-fno-trapping-math;-ffp-contract=off")
endif()

# The parsers make many small allocations, and spend a quarter of their time in glibc's malloc.
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND LINUX AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    # Only a program chooses its allocator: the library that Python loads must keep Python's.
    set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
    target_link_options(kshelf_core INTERFACE
        "$<${is_program}:LINKER:--push-state,--no-as-needed,${MIMALLOC},--pop-state>")
endif()
