#include "ui/route/request_form.h"

#include "core/base/algorithms.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>

namespace kshelf::ui {

namespace {

const char* exampleFor(std::string_view key) {
    return key == "ranks" ? "2, 3" : key == "dtypes" ? "float16, float32" : "int32";
}

} // namespace

RequestForm::RequestForm() : Sheet({16, 14, 14, 16}) {
    setObjectName("requestForm");
    setAccessibleName(say("Request"));
    setFocusPolicy(Qt::NoFocus);
    setMinimumWidth(220);
}

void RequestForm::present(const TopologyMap& map) {
    // The fields are kept while the map is the same, so that focus and half-typed text stay.
    if (widget() != nullptr && map.json.toJson() == m_map.json.toJson())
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
            QLineEdit* target = textField("routeTarget", say("Target"), Request::defaultTarget);
            target->setText(qs(m_request.target));
            connect(target, &QLineEdit::textEdited, this, [this](const QString& text) {
                m_request.target = text.trimmed().toStdString();
                emit changed();
            });
            section(say("Target"), 6)->addWidget(target);
        },
        true);
    setFocusProxy(widget()->findChild<QCheckBox*>());
}

QCheckBox* RequestForm::addBox(QVBoxLayout* list, const QString& name, const QString& label, const std::string& note) {
    QCheckBox* box = checkBox(name, label);
    list->addLayout(note.empty()
                        ? column({box})
                        : column({box, row({new TextBlock(qs(note), Face::Small, Ink::Muted)}, 0, {24, 0, 0, 0})}, 1));
    return box;
}

// A loaded file, or an earlier map, can hold what this map has no field for.
void RequestForm::addStrays() {
    const Request known = knownPartOf(m_map, m_request);
    if (m_map.schemaVersion == 0 ||
        (known.topologies == m_request.topologies && known.properties.keys() == m_request.properties.keys() &&
         known.gates == m_request.gates))
        return;
    QPushButton* dropping = button(say("Drop what this map lacks"), "dropUnknown");
    connect(dropping, &QPushButton::clicked, this, [this] { setRequest(knownPartOf(m_map, m_request)); });
    section({})->addWidget(dropping);
}

void RequestForm::addTopologies() {
    QVBoxLayout* list = section(say("Topology"), 7);
    for (const Route& topology : m_map.topologies)
        m_topologies[topology.key] = addBox(list, "route:" + qs(topology.key), qs(topology.key), topology.note);
    if (m_map.contractVersion() != 2)
        m_topologies[""] = addBox(list, "route:none", say("None of these fits"), {});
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

void RequestForm::addProperties() {
    QVBoxLayout* list = section(say("Properties"), 7);
    Strings keys = m_map.propertyKeys;
    std::stable_partition(keys.begin(), keys.end(), isListProperty);
    for (const std::string& key : keys) {
        const QString name = "property:" + qs(key);
        if (isListProperty(key)) {
            QLineEdit* input = textField(name, qs(key), say("such as {}", exampleFor(key)));
            input->setText(qs(propertyText(m_request.properties[key])));
            connect(input, &QLineEdit::textEdited, this, [this, key, input] { typeList(key, input); });
            list->addLayout(column({new TextBlock(qs(key)), input}, 3, {0, 0, 0, 3}));
            continue;
        }
        const Route* modifier = findIf(m_map.modifiers, [&](const Route& each) { return each.key == key; });
        QCheckBox* box = addBox(list, name, qs(key), modifier != nullptr ? modifier->note : std::string());
        box->setChecked(m_request.holds(key));
        connect(box, &QCheckBox::clicked, this, [this, key](bool holds) {
            m_request.properties.set(key, holds);
            emit changed();
        });
    }
}

void RequestForm::typeList(const std::string& key, QLineEdit* input) {
    const auto value = propertyValue(m_map, key, input->text().toStdString());
    restyle(input, "invalid", !value);
    m_faults.erase(key);
    if (value)
        m_request.properties.set(key, *value);
    else
        m_faults[key] = value.error().cause;
    emit changed();
}

} // namespace kshelf::ui
