#include "ui/inspect/dataflow/dataflow_pane.h"

#include "core/anatomy/describe.h"
#include "ui/inspect/dataflow/flow_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/say.h"

#include <QAction>

namespace kshelf::ui {

DataflowPane::DataflowPane()
    : m_summary(new TextBlock({}, Face::Small, Ink::Muted)), m_view(new FlowView),
      m_empty(new EmptyState("kernel", "noDataflow")) {
    const auto tool = [this](const char* name, const QString& text, const char* iconName,
                             const std::function<void()>& run) {
        auto* action = new QAction(text, this);
        action->setObjectName(name);
        connect(action, &QAction::triggered, this, run);
        return toolButton(action, iconName);
    };
    m_summary->setObjectName("flowSummary");
    QHBoxLayout* bar = row({column({stretch, m_summary, stretch}),
                            tool("flowZoomOut", say("Zoom out"), "minus", [this] { m_view->zoomBy(0.8); }),
                            tool("flowZoomIn", say("Zoom in"), "plus", [this] { m_view->zoomBy(1.25); }),
                            tool("flowFit", say("Fit the whole diagram"), "fit", [this] { m_view->fit(); }),
                            tool("flowSave", say("Save as SVG or PNG…"), "export", [this] { save(); })},
                           2, {20, 3, 10, 3});
    bar->setStretch(0, 1);
    QVBoxLayout* body = column({panel("bar", bar)});
    body->addWidget(m_view, 1);
    addWidget(panel("page", body));
    addWidget(m_empty);
    connect(m_view, &FlowView::lineRequested, this, &DataflowPane::lineRequested);
}

void DataflowPane::present(AnatomyPtr anatomy, const QString& kernel, const QString& whyNone, bool tried,
                           bool keepPosition) {
    m_anatomy = std::move(anatomy);
    const ir::Function* function = m_anatomy ? m_anatomy->function.get() : nullptr;
    const auto gaps = function != nullptr ? gapsOf(*function) : std::vector<ir::Gap>();
    const bool isEmpty = function == nullptr || (function->tiles.empty() && stepsOf(*function).empty());
    m_keepPosition = keepPosition && m_kernel == kernel && m_drawn;
    m_kernel = kernel;
    m_drawn = isEmpty;
    setCurrentIndex(isEmpty ? 1 : 0);
    if (isEmpty)
        return m_empty->explain(say("There is no dataflow to draw"),
                                function == nullptr ? whyNone
                                : gaps.empty()
                                    ? say("This kernel declares no tile and moves no data.")
                                    : say("Line {}: {}", function->lineOf(gaps.front().span), gaps.front().reason));
    QStringList words{qs(traitsOf(*m_anatomy).front().value)};
    if (tried)
        words << say("with the values tried under Memory");
    if (!gaps.empty())
        words << say("incomplete: see Unknown under Memory");
    m_summary->setText(words.join(" · "));
    m_summary->setInk(words.size() > 1 ? Ink::Warning : Ink::Muted);
    if (isVisible())
        draw();
}

void DataflowPane::draw() {
    if (!std::exchange(m_drawn, true))
        m_view->setDrawing(std::make_shared<const FlowDrawing>(*m_anatomy), m_keepPosition);
}

void DataflowPane::showEvent(QShowEvent*) {
    draw();
}

void DataflowPane::save() {
    const auto content = [drawing = *m_view->drawing(), title = m_kernel](const QString& path) {
        const QByteArray bytes = path.endsWith(".png", Qt::CaseInsensitive) ? drawing.toPng() : drawing.toSvg(title);
        return [bytes] { return bytes.toStdString(); };
    };
    saveAs(this, say("Save the diagram"), m_kernel + ".svg", {say("Pictures (*.svg *.png)")}, content,
           [this](const QString& path) { emit saved(path); });
}

} // namespace kshelf::ui
