#include "core/base/files.h"
#include "core/base/paths.h"
#include "tests/fuzz/targets.h"
#include "tests/support/check.h"

using namespace kshelf;
using namespace kshelf::test;

class FuzzFindingsTest final : public QObject {
    Q_OBJECT

private slots:

    void whatTheFuzzerFoundStaysMended() {
        const std::string folder = KSHELF_SOURCE_DIR "/tests/fixtures/fuzz";
        const Strings names = filesBelow(folder).paths;
        QVERIFY(!names.empty());
        for (const std::string& name : names) {
            qInfo("%s", name.c_str());
            QVERIFY_THROWS_NO_EXCEPTION(
                fuzzTargets().at(name.substr(0, name.find('-')))(readBytes(joinPath(folder, name), name).value()));
        }
    }
};

QTEST_GUILESS_MAIN(FuzzFindingsTest)
#include "fuzz_findings_test.moc"
