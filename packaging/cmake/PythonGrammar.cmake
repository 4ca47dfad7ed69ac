# Debian packages no Python grammar for tree-sitter; its makers publish the C source on npm.
# Later versions need a newer tree-sitter runtime than Debian 12 has.
set(grammar_version 0.23.6)
set(grammar_sha256 aab5b860d93dbf84b37fed532f7dacc0468ede5387d0c74911d68f964287662a)
set(KSHELF_PYTHON_GRAMMAR "" CACHE FILEPATH "A local tree-sitter-python-${grammar_version}.tgz, for offline builds")

set(grammar_folder ${PROJECT_BINARY_DIR}/tree-sitter-python-${grammar_version})
if(NOT EXISTS ${grammar_folder}/unpacked)
    file(MAKE_DIRECTORY ${grammar_folder})
    set(grammar_archive ${KSHELF_PYTHON_GRAMMAR})
    if(NOT grammar_archive)
        find_program(NPM npm)
        if(NOT NPM)
            message(FATAL_ERROR "Install npm, or set KSHELF_PYTHON_GRAMMAR to tree-sitter-python-${grammar_version}.tgz")
        endif()
        execute_process(
            COMMAND ${NPM} pack --silent --ignore-scripts tree-sitter-python@${grammar_version}
            WORKING_DIRECTORY ${grammar_folder} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
        set(grammar_archive ${grammar_folder}/tree-sitter-python-${grammar_version}.tgz)
    endif()
    file(SHA256 ${grammar_archive} archive_sha256)
    if(NOT archive_sha256 STREQUAL grammar_sha256)
        message(FATAL_ERROR "${grammar_archive} has SHA-256 ${archive_sha256}; expected ${grammar_sha256}")
    endif()
    file(ARCHIVE_EXTRACT INPUT ${grammar_archive} DESTINATION ${grammar_folder} PATTERNS package/src package/LICENSE)
    file(TOUCH ${grammar_folder}/unpacked)
endif()

add_library(python_grammar STATIC ${grammar_folder}/package/src/parser.c ${grammar_folder}/package/src/scanner.c)
target_include_directories(python_grammar PRIVATE ${grammar_folder}/package/src)
set(python_grammar_licence ${grammar_folder}/package/LICENSE)
