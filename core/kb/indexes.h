#pragma once

#include "core/base/finding.h"
#include "core/base/text.h"

// What the four Markdown indexes say. Paths are relative to the knowledge base; lines are the index's.
namespace kshelf {

class SourceFile;

enum class Claim { Validated, Study, Other };

struct KernelRow {
    int line = 0;
    std::string technique;
    Strings dtypes;
    std::string dtypeText;
    std::string path; ///< Empty if the row cites no sample.
    Claim claim = Claim::Other;
    std::string stateText;
    std::string evidenceText;
    Strings citedFiles; ///< The sample first, then every other source file.
    bool wellFormed = true;
};

enum class PatternLevel { Validated, Partial, Conceptual };

struct Pattern {
    int line = 0;
    std::string name;
    std::string path; ///< Empty if the cell names no page.
    bool isLink = false;
    std::string useWhen;
    std::string validationText;
    PatternLevel level = PatternLevel::Conceptual;
};

struct PatternRecord {
    int line = 0;
    std::string name;
    std::string target;
    std::string scope;
    std::string result;
    std::string exclusions;
    std::string patternPath; ///< Empty if the name fits no pattern, or several.
};

struct RouterTask {
    struct Reference {
        std::string text;
        std::string path;
        std::string fragment;
        Strings sections; ///< "2" for each `§2` that goes with the link.
    };

    int line = 0;
    std::string task;
    std::string skill;
    std::string referenceText;
    std::vector<Reference> references;
};

std::vector<KernelRow> readKernelIndex(const SourceFile& file, Findings& findings);
std::vector<Pattern> readPatternIndex(const SourceFile& file, Findings& findings);
std::vector<PatternRecord> readValidationRecords(const SourceFile& file, const std::vector<Pattern>& patterns,
                                                 Findings& findings);
std::vector<RouterTask> readRouter(const SourceFile& file, Findings& findings);

const char* claimName(Claim claim);
const char* patternLevelName(PatternLevel level);
/// As on a badge.
std::string patternLevelTitle(PatternLevel level);

} // namespace kshelf
