#include "ui/route/routing_pane.h"

#include "ui/widgets/badge.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {

namespace {

TextBlock* groundsOf(const RoutedReference& page) {
    Strings grounds;
    for (const Ground& ground : page.grounds)
        grounds.push_back(ground.describe());
    return new TextBlock(qs(boost::join(grounds, " · ")), Face::Small, Ink::Muted);
}

} // namespace

RoutingPane::RoutingPane() {
    setObjectName("routing");
    setAccessibleName(say("Constraints and patterns"));
    setMinimumWidth(340);
}

void RoutingPane::present(const Routing& routing) {
    m_candidates.clear();
    rebuild(
        [&] {
            QVBoxLayout* warnings = routing.warnings.empty() ? nullptr : section({});
            for (const std::string& warning : routing.warnings)
                warnings->addWidget(card(Tone::Warning, remark("warning", Tone::Warning, qs(warning))));
            QVBoxLayout* constraints = section(say("Required constraints ({})", routing.constraints.size()), 6);
            for (const RoutedReference& page : routing.constraints)
                constraints->addLayout(column({pageLine(page), row({groundsOf(page)}, 0, {24, 0, 0, 0})}));
            QVBoxLayout* patterns = section(say("Candidate patterns ({})", routing.patterns.size()));
            if (routing.patterns.empty())
                patterns->addWidget(
                    new TextBlock(say("The map offers none for this request."), Face::Body, Ink::Muted));
            for (const RoutedReference& page : routing.patterns) {
                m_candidates.push_back(page.path);
                patterns->addWidget(patternCard(page));
            }
            QVBoxLayout* gates = routing.gates.empty() ? nullptr : section(say("Pages that depend on the target"));
            for (const Gate& gate : routing.gates)
                gates->addLayout(gateLines(gate));
        },
        true);
}

QHBoxLayout* RoutingPane::pageLine(const RoutedReference& page) {
    QPushButton* link = pageLink(page.path);
    link->setEnabled(!page.missing);
    connect(link, &QPushButton::clicked, this, [this, path = page.path] { emit placeRequested({path}); });
    QHBoxLayout* line = row({iconView("page", page.missing ? Tone::Bad : Tone::Neutral), link, stretch}, 2);
    if (page.missing)
        line->addWidget(new Badge({say("Missing"), Tone::Bad, "error"}));
    return line;
}

QWidget* RoutingPane::patternCard(const RoutedReference& page) {
    const std::string path = page.path;
    QHBoxLayout* heading = pageLine(page);
    heading->addWidget(new Badge(markOf(page.level())));
    QCheckBox* keep = checkBox("keep:" + qs(path), say("Keep it"));
    QLineEdit* reason = textField("reason:" + qs(path), say("Reason"), say("How does it change the design?"));
    keep->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    keep->setChecked(contains(m_ticked, path));
    reason->setText(qs(m_reasons[path]));
    connect(keep, &QCheckBox::clicked, reason, [reason](bool kept) {
        if (kept)
            reason->setFocus();
    });
    connect(keep, &QCheckBox::toggled, this, [this, path](bool kept) {
        std::erase(m_ticked, path);
        if (kept)
            m_ticked.push_back(path);
        emit keptChanged();
    });
    connect(reason, &QLineEdit::textEdited, this, [this, path, keep](const QString& text) {
        m_reasons[path] = text.toStdString();
        keep->setChecked(true);
        emit keptChanged();
    });
    QVBoxLayout* body = column({heading}, 5);
    if (page.pattern != nullptr && !page.pattern->useWhen.empty())
        body->addWidget(new TextBlock(qs(page.pattern->useWhen)));
    body->addWidget(groundsOf(page));
    body->addLayout(row({keep, reason}, 12));
    return card(Tone::Neutral, body);
}

QLayout* RoutingPane::gateLines(const Gate& gate) {
    QCheckBox* box = checkBox("gate:" + qs(gate.path),
                              gate.open == gate.byTarget ? qs(gate.path) : say("{} (overruled)", gate.path));
    box->setChecked(gate.open);
    connect(box, &QCheckBox::clicked, this,
            [this, gate](bool open) { emit gateSet(gate.path, open, open != gate.byTarget); });
    return explained(box, qs(gate.prose));
}

RoutingPane::Reasons RoutingPane::keptPatterns() const {
    Reasons kept;
    for (const auto& [path, reason] : m_reasons) {
        if (contains(m_ticked, path) && contains(m_candidates, path))
            kept[path] = reason;
    }
    return kept;
}

void RoutingPane::setKeptPatterns(const Reasons& kept) {
    m_reasons = kept;
    m_ticked.clear();
    for (const auto& each : kept)
        m_ticked.push_back(each.first);
    m_candidates = m_ticked;
}

} // namespace kshelf::ui
