#pragma once

#include <cstddef>

// Far above real use. Past a limit, that one file is refused by name and the rest works.
namespace kshelf::limits {

constexpr std::size_t fileMebibytes = 16;
constexpr std::size_t pythonMebibytes = 4; // a syntax tree takes some 45 times its source
constexpr std::size_t pageImageMebibytes = 128;
constexpr std::size_t bracketDepth = 200; // CPython's own limit
constexpr std::size_t indentDepth = 100;  // CPython's too
constexpr int syntaxDepth = 600;
constexpr int jsonDepth = 100;
constexpr std::size_t pageDepth = 100;
constexpr std::size_t tableCells = 1'000'000; // in one page
constexpr std::size_t paragraphImages = 1'000;
constexpr std::size_t filesInFolder = 100'000; // its subfolders count too
constexpr int searchDepth = 4;                 // how far below a folder a knowledge base is looked for
constexpr int gitSeconds = 10;                 // for one call
constexpr int searchedRevisions = 500;         // of one file, for the code that a stamp was made for

} // namespace kshelf::limits
