#pragma once

// Where a knowledge base keeps its index files.
namespace kshelf::layout {

constexpr const char* router = "ROUTER.md";
constexpr const char* topologyMap = "topology-map.json";
constexpr const char* kernelIndex = "examples/kernel-index.md";
constexpr const char* validationRecords = "examples/validation-records.md";
constexpr const char* patternIndex = "patterns/pattern-index.md";

} // namespace kshelf::layout
