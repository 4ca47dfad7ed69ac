#pragma once

#include "core/base/files.h"
#include "core/deliver/audit/audit.h"
#include "core/deliver/scaffold/scaffold.h"
#include "core/select/sample_ref.h"
#include "tests/support/shelf.h"

namespace kshelf::test {

inline std::string dialectFixture(const std::string& name) {
    return readBytes(KSHELF_SOURCE_DIR "/tests/fixtures/dialects/" + name + ".txt", name).value();
}

/// A plain folder `src` with a file of each of the other three dialects, and a workspace `ws` beside it.
class DialectShelf final : public Shelf {
public:
    DialectShelf() {
        write("src/copies.py", dialectFixture("pyasc"));
        write("src/doubling.py", dialectFixture("triton"));
        write("src/shift.asc", dialectFixture("ascendc"));
        write("src/steps.h", "#pragma once\nconstexpr float STEP = 1.5f;\n");
        write("src/data_utils.h",
              "#include <fstream>\nbool ReadFile(const char* path) { return std::ifstream(path).good(); }\n");
    }

    Sample sample(const std::string& file) const { return openSample(path("src/" + file)).value(); }

    Result<ExportPlan> exported(const std::string& file, const std::string& kernel) const {
        const Sample source = sample(file);
        return planExport(source, *chooseKernel(source, {file, kernel}).value());
    }

    /// Writes it into the workspace.
    Result<Scaffold> scaffold(const std::string& file, const std::string& kernel,
                              const ScaffoldOptions& options) const {
        const Sample source = sample(file);
        const auto made = planScaffold(source, *chooseKernel(source, {file, kernel}).value(), options);
        const auto written = made.and_then([&](const Scaffold& files) { return planWrites(files, path("ws")); })
                                 .and_then([](const auto& writes) { return applyWrites(writes, Overwrite::Refuse); });
        return written ? made : Failure(written.error());
    }

    /// The rules that find something in the workspace.
    Strings audited() const {
        Strings rules;
        for (const Finding& finding : findingsOf(auditPaths({"ws"}, path(), {}).outcomes))
            appendOnce(rules, finding.rule);
        std::erase(rules, "open-todo"); // A fresh scaffold has these.
        return rules;
    }
};

} // namespace kshelf::test
