#include "ui/route/request_form.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QPushButton>

#include <algorithm>

namespace kshelf::ui {

namespace {

const char* exampleFor(std::string_view key) {
    return key == "ranks" ? "2, 3" : key == "dtypes" ? "float16, float32" : "int32";
}

} // namespace

RequestForm::RequestForm() : Sheet({16, 14, 14, 10}) {
    setObjectName("requestForm");
    setAccessibleName(say("Request"));
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(300);
}

void RequestForm::present(const TopologyMap& map) {
    // The fields are kept while the map is the same, so that focus and half-typed text stay.
    if (widget() != nullptr && map.json && m_map.json && formatJson(*map.json) == formatJson(*m_map.json))
        return;
    m_map = map;
    refill();
}

void RequestForm::setRequest(Request request) {
    m_request = std::move(request);
    refill();
    emit changed();
}

void RequestForm::refill() {
    m_faults.clear();
    m_topologies.clear();
    rebuild(
        [this] {
            addStrays();
            addTopologies();
            addProperties();
        },
        true);
    setFocusProxy(widget()->findChild<QCheckBox*>());
}

// A loaded file, or an earlier map, can hold what this map has no field for.
void RequestForm::addStrays() {
    const Request known = knownPartOf(m_map, m_request);
    if (m_map.schemaVersion == 0 || (known.topologies == m_request.topologies &&
                                     known.properties == m_request.properties && known.gates == m_request.gates))
        return;
    QPushButton* dropping = button(say("Drop what this map lacks"), "dropUnknown");
    connect(dropping, &QPushButton::clicked, this, [this] { setRequest(knownPartOf(m_map, m_request)); });
    section({})->addWidget(dropping);
}

void RequestForm::addTopologies() {
    QVBoxLayout* list = section(say("Topology"), 4);
    for (const Route& topology : m_map.topologies) {
        m_topologies[topology.key] = checkBox("route:" + qs(topology.key), qs(topology.key));
        m_topologies[topology.key]->setToolTip(proseToolTip(qs(topology.note)));
        m_topologies[topology.key]->setAccessibleDescription(withoutMarks(qs(topology.note)));
        list->addWidget(m_topologies[topology.key], 0, Qt::AlignLeft);
    }
    if (m_map.contractVersion() != 2)
        list->addWidget(m_topologies[""] = checkBox("route:none", say("None of these fits")), 0, Qt::AlignLeft);
    for (const auto& [key, box] : m_topologies) {
        box->setChecked(key.empty() ? m_request.noTopology : contains(m_request.topologies, key));
        connect(box, &QCheckBox::clicked, this, [this, topology = key](bool wanted) { choose(topology, wanted); });
    }
}

void RequestForm::choose(const std::string& topology, bool wanted) {
    if (wanted && (topology.empty() || m_map.contractVersion() == 2))
        m_request.topologies.clear();
    std::erase(m_request.topologies, topology);
    if (wanted && !topology.empty())
        m_request.topologies.push_back(topology);
    m_request.noTopology = wanted && topology.empty();
    for (const auto& [key, box] : m_topologies)
        box->setChecked(key.empty() ? m_request.noTopology : contains(m_request.topologies, key));
    emit changed();
}

QLineEdit* RequestForm::listField(const std::string& key) {
    QLineEdit* input = textField("property:" + qs(key), qs(key), say("such as {}", exampleFor(key)));
    input->setText(qs(propertyText(m_request.property(key))));
    connect(input, &QLineEdit::textEdited, this, [this, key, input] { typeList(key, input); });
    return input;
}

void RequestForm::addProperties() {
    QVBoxLayout* left = column({}, 4);
    QVBoxLayout* right = column({}, 4);
    auto* fields = new QGridLayout;

    fields->setSpacing(4);
    const auto addField = [fields](QLineEdit* input) {
        auto* label = new TextBlock(input->accessibleName());
        label->setMinimumWidth(std::min(label->sizeHint().width() + 6, 140));
        const int line = fields->count() / 2;
        input->setProperty("compact", true);
        fields->addLayout(column({label}, 0, {0, 4, 0, 0}), line, 0);
        fields->addWidget(input, line, 1);
    };
    for (const std::string& key : m_map.propertyKeys) {
        if (isListProperty(key)) {
            addField(listField(key));
            continue;
        }
        QCheckBox* box = checkBox("property:" + qs(key), qs(key));
        if (const auto modifier =
                std::ranges::find_if(m_map.modifiers, [&](const Route& each) { return each.key == key; });
            modifier != m_map.modifiers.end())
            box->setToolTip(proseToolTip(qs(modifier->note)));
        box->setChecked(m_request.holds(key));
        connect(box, &QCheckBox::clicked, this, [this, key](bool holds) {
            m_request.properties[key] = {holds};
            emit changed();
        });
        (left->count() > right->count() ? right : left)->addWidget(box, 0, Qt::AlignLeft);
    }
    QLineEdit* target = textField("routeTarget", say("Target"), Request::defaultTarget);
    target->setText(qs(m_request.target));
    connect(target, &QLineEdit::textEdited, this, [this](const QString& text) {
        m_request.target = text.trimmed().toStdString();
        emit changed();
    });
    addField(target);
    fields->setColumnStretch(1, 1);
    section(say("Properties"))
        ->addLayout(column({row({column({left, stretch}), column({right, stretch}), stretch}, 16), fields}, 10));
}

void RequestForm::typeList(const std::string& key, QLineEdit* input) {
    const auto value = propertyValue(m_map, key, input->text().toStdString());
    restyle(input, "invalid", !value);
    m_faults.erase(key);
    if (value)
        m_request.properties[key] = *value;
    else
        m_faults[key] = value.error().cause;
    emit changed();
}

} // namespace kshelf::ui
