kshelf_sources(cli_sources cli)
add_executable(kshelf ${cli_sources})
target_link_libraries(kshelf PRIVATE kshelf_core CLI11::CLI11)
kshelf_precompile(kshelf)
# The parsers make many small allocations, and spend a quarter of their time in glibc's malloc.
find_library(MIMALLOC mimalloc)
if(MIMALLOC AND LINUX AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    target_link_libraries(kshelf PRIVATE -Wl,--push-state,--no-as-needed ${MIMALLOC} -Wl,--pop-state)
endif()

if(KSHELF_DESKTOP)
    add_executable(kernelshelf WIN32 desktop/main.cpp)
    target_link_libraries(kernelshelf PRIVATE kshelf_ui)
endif()
