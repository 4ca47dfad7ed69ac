#include "ui/kernels/evidence_pane.h"

#include "core/anatomy/signature_text.h"
#include "core/base/paths.h"
#include "core/checks/kernel/kernel_checks.h"
#include "core/evidence/coverage.h"
#include "core/kb/locate.h"
#include "ui/inspect/kernel_remarks.h"
#include "ui/widgets/badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QPushButton>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>

namespace kshelf::ui {
namespace {

/// Joins the lines that were only wrapped to fit the source, and keeps those that form a table or a list.
QString reflowed(const std::string& text) {
    constexpr std::size_t wrappedLength = 70;
    std::string result;
    std::string_view previous;
    for (const std::string_view line : splitLines(text)) {
        const bool tabular = boost::contains(previous, "  ") && boost::contains(line, "  ");
        const bool wrapped =
            previous.size() >= wrappedLength && !previous.ends_with('.') && !tabular && !line.starts_with("- ");
        result.append(previous.empty() ? "" : wrapped ? " " : "\n").append(line);
        previous = line;
    }
    return qs(result);
}

QLayout* titled(const QString& title, Face face, QWidget* badge) {
    QHBoxLayout* line = row();
    line->addLayout(column({new TextBlock(title, face)}, 0, {0, 3, 0, 0}), 1);
    line->addWidget(badge, 0, Qt::AlignTop);
    return line;
}

QLayout* figure(const QString& label, const std::string& value) {
    return column({caption(label),
                   new TextBlock(value.empty() ? say("Not recorded") : qs(value), Face::Body,
                                 value.empty() ? Ink::Muted : Ink::Text),
                   stretch},
                  2);
}

} // namespace

QWidget* noteCard(const HeaderPart& note) {
    return card(
        Tone::Warning,
        column({new TextBlock(qs(note.label), Face::Caption, Ink::Warning), new TextBlock(reflowed(note.text))}, 3));
}

EvidencePane::EvidencePane() {
    setObjectName("evidencePane");
    setAccessibleName(say("Evidence"));
}

void EvidencePane::present(const Sample& sample, const Kernel* kernel, const ir::Target* platform, bool keepPosition) {
    rebuild(
        [&] {
            if (!sample.analysed) {
                section({})->addWidget(new TextBlock(say("Its evidence is being read."), Face::Body, Ink::Muted));
                return;
            }
            addVerdict(sample, kernel);
            addCoverage(sample.evidence, kernel);
            if (kernel != nullptr) {
                const auto goToLine = [this](int line) { emit lineRequested(line); };
                addFindings(*this, kernelFindings(*sample.source, *kernel, platform), goToLine);
                addShapeConditions(*this, sample.source->anatomyOf(*kernel).get(), goToLine);
            }
            addHeader(sample.source->header());
            addStamps(sample.evidence);
            addPatterns(sample);
            addTopologies(sample);
            if (kernel != nullptr)
                addSignature(*kernel, sample.source->anatomyOf(*kernel).get());
        },
        keepPosition);
}

void EvidencePane::addVerdict(const Sample& sample, const Kernel* kernel) {
    const Standing standing = standingOf(sample.evidence, kernel);
    const Mark mark = markOf(standing.state);
    QVBoxLayout* verdict = column({remark(mark.icon, mark.tone, qs(standing.why))}, 6);
    if (sample.isDemo() && sample.source->header().record)
        verdict->addLayout(remark("info", Tone::Accent, qs(demoNotice())));
    verdict->addLayout(remark("repeat", Tone::Neutral, qs(rerunReminder()), Ink::Muted));
    QVBoxLayout* top = section({});
    top->addWidget(card(mark.tone, verdict));
    for (const std::string& caution : sample.evidence.cautions)
        top->addWidget(card(Tone::Warning, remark("stale", Tone::Warning, qs(caution))));
    if (const Error* problem = sample.problem(); problem != nullptr && sample.source->problem() == nullptr)
        top->addWidget(card(Tone::Bad, remark("stale", Tone::Bad, qs(problem->message()))));

    if (const auto& record = sample.source->header().record) {
        QHBoxLayout* figures = row({}, 16);
        figures->addLayout(figure(say("Target"), record->target), 3);
        figures->addLayout(figure(say("Date"), record->date), 2);
        figures->addLayout(figure(say("SDK version"), record->namesSdk ? describeSdk(*record) : std::string()), 2);
        section({})->addLayout(figures);
    }
}

void EvidencePane::addCoverage(const Evidence& evidence, const Kernel* chosen) {
    QVBoxLayout* rows = evidence.kernels.empty() ? nullptr : section(say("What the record covers"));
    std::vector<CoverageRow> coverages = coverageRows(evidence);
    std::ranges::stable_partition(coverages, [&](const CoverageRow& each) { return each.evidence->kernel == chosen; });
    for (const CoverageRow& coverage : coverages) {
        Mark mark = markOf(coverage.evidence->state);
        mark.word = qs(coverage.verdict);
        std::vector<std::pair<QString, QString>> pairs;
        pairs.reserve(coverage.facts.size());
        for (const CoverageRow::Fact& fact : coverage.facts)
            pairs.emplace_back(qs(fact.label), qs(boost::join(fact.lines, "\n")));
        QVBoxLayout* body =
            column({titled(qs(coverage.evidence->kernel->name), Face::Strong, new Badge(mark)), facts(pairs)}, 6);
        for (const std::string& caution : coverage.cautions)
            body->addLayout(remark("warning", Tone::Warning, qs(caution)));
        rows->addWidget(card(Tone::Neutral, body));
    }
}

void EvidencePane::addHeader(const Header& header) {
    using Kind = HeaderPart::Kind;
    QVBoxLayout* words = nullptr;
    for (const HeaderPart& part : header.parts) {
        if (part.kind == Kind::Licence || part.kind == Kind::Stamp)
            continue;
        if (words == nullptr)
            words = section(say("The header, in its own words"));
        if (part.kind == Kind::Note)
            words->addWidget(noteCard(part));
        else if (part.kind == Kind::Status)
            words->addWidget(card(Tone::Neutral, column({new TextBlock(reflowed(part.text))})));
        else if (part.kind == Kind::Marker)
            words->addWidget(new TextBlock(qs(squeeze(part.text)), Face::Small, Ink::Muted));
        else
            words->addWidget(new TextBlock(reflowed(part.text)));
    }
}

void EvidencePane::addStamps(const Evidence& evidence) {
    QVBoxLayout* stamps = evidence.files.empty() ? nullptr : section(say("Stamps of the files that it depends on"));
    for (const SourcePtr& file : evidence.files) {
        const auto& stamp = file->stamp();
        QVBoxLayout* body = column(
            {titled(qs(fs::path(file->path()).filename().string()), Face::Strong, new Badge(markOf(stamp.state)))}, 6);
        if (const Error* problem = file->problem())
            body->addWidget(new TextBlock(qs(problem->message()), Face::Small, Ink::Muted));
        else
            body->addLayout(facts({{say("recorded"), stamp.recorded.empty() ? say("none") : qs(stamp.recorded)},
                                   {say("actual"), qs(stamp.actual)}},
                                  Face::SmallCode));
        stamps->addWidget(card(Tone::Neutral, body));
    }
}

void EvidencePane::addPatterns(const Sample& sample) {
    QVBoxLayout* patterns = section(say("Pattern records"));
    if (sample.patterns.empty())
        patterns->addWidget(new TextBlock(say("No pattern page links to this sample."), Face::Body, Ink::Muted));
    for (const RelatedPattern& related : sample.patterns) {
        const Pattern& pattern = *related.pattern;
        QPushButton* link = button(withoutMnemonics(qs(shorten(fs::path(pattern.path).filename().string(), 40))),
                                   "patternLink", "link");
        link->setToolTip(plainToolTip(say("Read {}", pattern.path)));
        connect(link, &QPushButton::clicked, this,
                [this, path = sample.idOf(pattern.path)] { emit placeRequested({path}); });
        QVBoxLayout* body = column({row({link, stretch, new Badge(markOf(pattern.level))}),
                                    new TextBlock(qs(related.meaning()), Face::Small, Ink::Muted)},
                                   6);
        std::vector<std::pair<QString, QString>> pairs{{say("Index"), qs(pattern.validationText)}};
        for (const PatternRecord* record : related.records)
            pairs.insert(pairs.end(), {{say("Target"), qs(record->target)},
                                       {say("Scope"), qs(record->scope)},
                                       {say("Result"), qs(record->result)},
                                       {say("Excludes"), qs(record->exclusions)}});
        if (related.records.empty())
            pairs.emplace_back(say("Record"), say("None"));
        body->addLayout(facts(pairs));
        patterns->addWidget(card(Tone::Neutral, body));
    }
}

void EvidencePane::addTopologies(const Sample& sample) {
    QVBoxLayout* topologies = sample.topologies.empty() ? nullptr : section(say("Topologies"));
    for (const TopologyMatch& match : sample.topologies) {
        const QString basis = !match.cited     ? say("Inferred")
                              : match.inferred ? say("Cited and inferred")
                                               : say("Cited");
        topologies->addLayout(
            column({titled(qs(match.key), Face::Strong, new Badge({basis, match.cited ? Tone::Accent : Tone::Neutral})),
                    new TextBlock(qs(match.reason), Face::Small, Ink::Muted)},
                   2));
    }
}

void EvidencePane::addSignature(const Kernel& kernel, const Anatomy* anatomy) {
    std::vector<std::pair<QString, QString>> pairs;
    for (const ParameterText& parameter : parametersOf(kernel, anatomy))
        pairs.emplace_back(qs(parameter.name),
                           qs(parameter.type + (parameter.direction.empty() ? "" : ", ") + parameter.direction));
    section(say("Parameters"))->addLayout(facts(pairs, Face::Code));
    std::vector<Trait> traits = usageOf(kernel);
    std::ranges::copy(anatomy != nullptr ? traitsOf(*anatomy) : std::vector<Trait>(), std::back_inserter(traits));
    pairs.clear();
    for (const Trait& trait : traits)
        pairs.emplace_back(qs(trait.label), qs(trait.value));
    section(say("How it runs"))->addLayout(facts(pairs));
}

} // namespace kshelf::ui
