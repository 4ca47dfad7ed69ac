#pragma once

#include "core/ir/target.h"
#include "core/read/place.h"
#include "core/select/sample.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// What a sample's evidence proves, and what it does not.
class EvidencePane final : public Sheet {
    Q_OBJECT

public:
    EvidencePane();

    /// `kernel` and `platform` may be null.
    void present(const Sample& sample, const Kernel* kernel, const ir::Target* platform, bool keepPosition);

signals:
    void placeRequested(const kshelf::Place& place);
    void lineRequested(int line);

private:
    void addVerdict(const Sample& sample, const Kernel* kernel);
    /// The chosen kernel comes first.
    void addCoverage(const Evidence& evidence, const Kernel* chosen);
    void addHeader(const Header& header);
    void addStamps(const Evidence& evidence);
    void addPatterns(const Sample& sample);
    void addTopologies(const Sample& sample);
    void addSignature(const Kernel& kernel, const Anatomy* anatomy);
};

/// A labelled note of a header, set off from the rest.
QWidget* noteCard(const HeaderPart& note);

} // namespace kshelf::ui
