#include "core/base/work.h"
#include "core/checks/integrity/rules.h"

#include <boost/algorithm/string/join.hpp>

namespace kshelf::integrity {
namespace {

/// Empty if some tensor's dtype is not known, since that one could be any.
Strings tensorDtypes(const SourceFile& file) {
    Strings dtypes;
    for (const Kernel* kernel : file.code() ? file.code()->kernels() : std::vector<const Kernel*>()) {
        for (const Parameter& parameter : kernel->parameters) {
            if (parameter.isTensor && parameter.dtype.empty())
                return {};
            if (parameter.isTensor)
                appendOnce(dtypes, parameter.dtype);
        }
    }
    return dtypes;
}

void compareDtypes(const Subject& subject, Outcome& outcome) {
    const auto& rows = subject.snapshot().rows();
    std::vector<Strings> found(rows.size());
    forEachInParallel(rows.size(),
                      [&](std::size_t i) { found[i] = tensorDtypes(*subject.snapshot().file(rows[i].path)); });
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (found[i].empty() || rows[i].dtypes.empty())
            continue;
        ++outcome.examined;
        for (const std::string& dtype : rows[i].dtypes) {
            if (!contains(found[i], dtype))
                outcome.report(layout::kernelIndex, rows[i].line, 0,
                               phrase("the row says {}, but the tensors of {} are {}", dtype,
                                      fs::path(rows[i].path).filename().string(), boost::join(found[i], ", ")));
        }
    }
}

} // namespace

IntegrityCheck dtypeMismatch() {
    return {{.name = "dtype-mismatch",
             .severity = Severity::Warning,
             .summary = phrase("A row gives a dtype that no tensor of its kernels has."),
             .reason =
                 phrase("Samples are chosen by dtype, and this one would be chosen for a dtype that it never handled."),
             .remedy = phrase("Write the dtypes of the kernel's signature in the row.")},
            compareDtypes};
}

} // namespace kshelf::integrity
