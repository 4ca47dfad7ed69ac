add_library(kshelf_fuzz_targets STATIC targets.cpp entry.cpp)
target_link_libraries(kshelf_fuzz_targets PUBLIC kshelf_core)
set_target_properties(kshelf_fuzz_targets PROPERTIES UNITY_BUILD OFF) # the fuzzer has its own copy of the entry
if(KSHELF_FUZZER)
    add_executable(fuzzer entry.cpp)
    target_link_libraries(fuzzer PRIVATE kshelf_fuzz_targets -fsanitize=fuzzer)
endif()
