kshelf_sources(cli_sources cli lsp)
add_executable(kshelf ${cli_sources})
target_link_libraries(kshelf PRIVATE kshelf_core CLI11::CLI11 ICU::uc)
kshelf_precompile(kshelf)
kshelf_unite_folders(kshelf)

add_subdirectory(pytest)
add_dependencies(kshelf kshelf_engine)

if(KSHELF_DESKTOP)
    add_executable(kernelshelf WIN32 desktop/main.cpp)
    target_link_libraries(kernelshelf PRIVATE kshelf_ui)
endif()
