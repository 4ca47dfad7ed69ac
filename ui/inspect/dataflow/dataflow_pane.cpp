#include "ui/inspect/dataflow/dataflow_pane.h"

#include "core/anatomy/describe.h"
#include "ui/inspect/dataflow/flow_trail.h"
#include "ui/inspect/dataflow/flow_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/saving.h"
#include "ui/widgets/say.h"

#include <QAction>
#include <QDialog>

namespace kshelf::ui {
namespace {

struct DrawnFlow {
    Result<std::shared_ptr<const FlowDrawing>> drawing;
    bool isComplete = true;
};

DrawnFlow drawnFlowOf(const Anatomy& anatomy, const std::set<std::size_t>& open, const Progress& progress) {
    const ir::Function& function = *anatomy.function;
    const std::vector<ir::Gap> gaps = gapsOf(function);
    if (function.tiles.empty() && stepsOf(function).empty())
        return {refusal(gaps.empty() ? phrase("This kernel declares no tile and moves no data.")
                                     : phrase("Line {}: {}", function.lineOf(gaps.front().span), gaps.front().reason))};
    return {FlowDrawing::of(anatomy, open, progress), gaps.empty()};
}

} // namespace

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
                            tool("flowEnlarge", say("Show in a large window"), "window", [this] { enlarge(); }),
                            tool("flowSave", say("Save as SVG or PNG…"), "export", [this] { save(); })},
                           2, {20, 3, 10, 3});
    bar->setStretch(0, 1);
    m_saving = findChild<QAction*>("flowSave");
    QVBoxLayout* body = column({panel("bar", bar), m_view, new FlowTrail(*m_view)});
    body->setStretch(1, 1);
    m_page = panel("page", body);
    addWidget(panel("page", column({m_page})));
    addWidget(m_empty);
    connect(m_view, &FlowView::lineRequested, this, [this](int line) {
        if (m_window != nullptr)
            m_window->close();
        emit lineRequested(line);
    });
    connect(m_view, &FlowView::toggleRequested, this, [this](std::size_t helper) {
        if (m_open.erase(helper) == 0)
            m_open.insert(helper);
        m_drawn = false;
        draw();
    });
}

void DataflowPane::present(AnatomyPtr anatomy, const QString& kernel, const QString& whyNone, bool tried,
                           bool keepPosition) {
    if (anatomy && anatomy == m_anatomy && tried == m_tried)
        return;
    m_job.cancel();
    m_anatomy = std::move(anatomy);
    m_tried = tried;
    m_drawn = !m_anatomy;
    if (std::exchange(m_kernel, kernel) != kernel || !keepPosition || !m_anatomy) {
        m_keepPosition = false;
        m_open.clear();
        m_view->setDrawing(nullptr, false);
        m_saving->setEnabled(false);
    }
    setCurrentIndex(m_anatomy ? 0 : 1);
    if (!m_anatomy)
        m_empty->explain(say("There is no dataflow to draw"), whyNone);
    else if (isVisible())
        draw();
}

void DataflowPane::draw() {
    if (std::exchange(m_drawn, true))
        return;
    m_summary->setText(say("Laying out…"));
    m_summary->setInk(Ink::Muted);
    const auto show = [this](DrawnFlow drawn) {
        setCurrentIndex(drawn.drawing ? 0 : 1);
        if (!drawn.drawing) {
            if (m_window != nullptr)
                m_window->close();
            return m_empty->explain(
                say("There is no dataflow to draw"), qs(drawn.drawing.error().cause), say("Collapse the helpers"),
                m_open.empty() ? std::function<void()>() : [this] {
                    m_open.clear();
                    m_drawn = false;
                    draw();
                });
        }
        QStringList words{qs(traitsOf(*m_anatomy).front().value)};
        if (m_tried)
            words << say("with the values tried under Memory");
        if (!drawn.isComplete)
            words << say("incomplete: see Unknown under Memory");
        m_summary->setText(words.join(" · "));
        m_summary->setInk(words.size() > 1 ? Ink::Warning : Ink::Muted);
        m_saving->setEnabled(true);
        m_view->setDrawing(std::move(*drawn.drawing), std::exchange(m_keepPosition, true));
    };
    m_job.start(
        [anatomy = m_anatomy, open = m_open](Progress& progress) { return drawnFlowOf(*anatomy, open, progress); },
        show);
}

void DataflowPane::enlarge() {
    if (m_window != nullptr) {
        m_window->close();
        return;
    }
    m_window = new QDialog(this);
    m_window->setObjectName("flowWindow");
    m_window->setWindowTitle(m_kernel);
    m_window->setLayout(column({m_page}));
    m_window->resize(window()->size());
    connect(m_window, &QDialog::finished, this, [this] {
        widget(0)->layout()->addWidget(m_page);
        std::exchange(m_window, nullptr)->deleteLater();
        m_view->setFocus();
    });
    m_window->open();
    m_view->setFocus();
}

void DataflowPane::showEvent(QShowEvent*) {
    draw();
}

void DataflowPane::save() {
    const auto content = [drawing = m_view->drawing(), title = m_kernel](const QString& path) {
        const QByteArray bytes = path.endsWith(".png", Qt::CaseInsensitive) ? drawing->toPng() : drawing->toSvg(title);
        return [bytes] { return bytes.toStdString(); };
    };
    saveAs(m_page, say("Save the diagram"), m_kernel + ".svg", {say("Pictures (*.svg *.png)")}, content,
           [this](const QString& path) { emit saved(path); });
}

} // namespace kshelf::ui
