#include "core/base/regex.h"
#include "tests/support/check.h"
#include "tests/support/dialect_shelf.h"
#include "tests/support/process.h"

#include <boost/algorithm/string/predicate.hpp>

using namespace kshelf;
using namespace kshelf::test;

namespace {

const std::string fixtures = KSHELF_SOURCE_DIR "/tests/fixtures/ascendc";

/// What the compiler says of a file, with and without `WIDE`.
std::string diagnosticsOf(const Shelf& shelf, const std::string& file) {
    std::string said;
    const bool hasVariant = boost::contains(shelf.read(file), "WIDE");
    for (const std::string& wide : hasVariant ? Strings{"-UWIDE", "-DWIDE"} : Strings{"-UWIDE"}) {
        const Run ran =
            run(KSHELF_COMPILER, {"-std=c++17", "-fsyntax-only", "-I" + fixtures + "/sdk", wide, "-x", "c++", file},
                shelf.path());
        said += ran.exit == 0 ? ran.err : "failed: " + ran.err;
    }
    return said;
}

Result<ExportPlan> lastKernelOf(const DialectShelf& shelf, const std::string& file,
                                const std::optional<std::string>& name = {}) {
    const Sample sample = shelf.sample(file);
    if (const auto& code = sample.source->code(); !code || code->kernels().empty())
        return code ? refusal("no kernel") : Failure(code.error());
    return planExport(sample, *sample.source->code()->kernels().back(), name);
}

/// Without those that say that a header was copied in.
std::string warningsOf(const ExportPlan& plan) {
    std::string all;
    for (const Caution& caution : plan.cautions)
        all += caution.message.ends_with("is copied into the export.") ? "" : caution.message + '\n';
    return all;
}

} // namespace

class AscendExportTest final : public QObject {
    Q_OBJECT

private slots:
    void aFormCompilesOrIsRefused_data() {
        QTest::addColumn<QString>("form");
        for (const QString& form : shown(readBytes(fixtures + "/forms.txt", "forms").value()).split("\n=== ").mid(1))
            QTest::newRow(qPrintable(form.section('\n', 0, 0))) << form;
    }

    void aFormCompilesOrIsRefused() {
        QFETCH(QString, form);
        const DialectShelf shelf;
        const QStringList parts = form.split("\n--- ");
        for (const QString& file : parts.mid(1))
            shelf.write("src/" + file.section('\n', 0, 0).toStdString(), file.section('\n', 1).toStdString() + '\n');
        const auto expected = [&](const std::string& word) {
            Strings values;
            for (const Strings& match : Regex("(?m)^" + word + " ?(.*)").all(parts[0].section('\n', 1).toStdString()))
                values.push_back(match[1]);
            return values;
        };
        const std::string sample = parts[1].section('\n', 0, 0).toStdString();
        const auto plan = lastKernelOf(shelf, sample);
        if (const Strings causes = expected("refused"); !causes.empty()) {
            CHECK_HAS(plan ? "exported" : plan.error().cause, causes.front());
            return;
        }
        CHECK_OK(plan);
        shelf.write("alone/export.asc", plan->text);
        if (expected("broken").empty()) {
            CHECK_TEXT(diagnosticsOf(shelf, "src/" + sample), "");
            CHECK_TEXT(diagnosticsOf(shelf, "alone/export.asc"), "");
        } else {
            CHECK_HAS(diagnosticsOf(shelf, "alone/export.asc"), "failed");
        }
        for (const std::string& name : expected("kernel"))
            CHECK_TEXT(plan->name, name);
        for (const std::string& part : expected("has"))
            CHECK_HAS(plan->code, part);
        for (const std::string& part : expected("lacks"))
            CHECK_LACKS(plan->code, part);
        const Strings warnings = expected("warns");
        if (warnings.empty())
            CHECK_TEXT(warningsOf(*plan), "");
        else
            CHECK_HAS(warningsOf(*plan), warnings.front());
    }

    void onlyTheEntryIsRenamed() {
        const DialectShelf shelf;
        shelf.write("src/k.asc",
                    "struct Op { __aicore__ void add() {} };\n__global__ __vector__ void add() { Op().add(); }\n");
        CHECK_HAS(lastKernelOf(shelf, "k.asc", "sum").value().code,
                  "void add() {} };\n__global__ __vector__ void sum() { Op().add(); }");
        CHECK_HAS(lastKernelOf(shelf, "k.asc", "Op").error().cause, "already names");
        shelf.write("src/m.asc", "#define ENTRY add\n__global__ __vector__ void ENTRY() {}\n");
        CHECK_HAS(lastKernelOf(shelf, "m.asc", "sum").error().cause, "`ENTRY`");
    }

    void aBrokenHeaderIsNamedWithItsLine() {
        const DialectShelf shelf;
        shelf.write("src/open.h", "#pragma once\n\nstruct Box {\n");
        shelf.write("src/k.asc", "#include \"open.h\"\n__global__ __vector__ void k() {}\n");
        CHECK_HAS(lastKernelOf(shelf, "k.asc").error().message(), "open.h:3: ");
    }

    void macrosThatGrowWithoutEndAreRefused() {
        const DialectShelf shelf;
        std::string text = "#define M0 1\n";
        for (int i = 1; i < 40; ++i)
            text += fmt::format("#define M{0} M{1} M{1}\n", i, i - 1);
        shelf.write("src/k.asc", text + "__global__ __vector__ void k() { M39; }\n");
        CHECK_HAS(lastKernelOf(shelf, "k.asc").error().message(), "k.asc:41: this macro expands to too much");
    }
};

QTEST_GUILESS_MAIN(AscendExportTest)
#include "ascend_export_test.moc"
