#include "ui/kernels/kernels_view.h"

#include "core/kb/layout.h"
#include "ui/kernels/compare_dialog.h"
#include "ui/kernels/detail_pane.h"
#include "ui/kernels/facet_panel.h"
#include "ui/kernels/sample_table.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/search_field.h"

#include <QAction>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTabWidget>

#include <algorithm>

namespace kshelf::ui {

KernelsView::KernelsView()
    : View("kernelsView", say("Kernels"), "kernel"), m_facets(new FacetPanel),
      m_query(new SearchField("query", "filter", say("Filter samples"))), m_model(new SampleModel(this)),
      m_table(sampleTable(m_model)), m_empty(new EmptyState("search", "noSamples")), m_results(new QStackedWidget),
      m_detail(new DetailPane) {

    m_query->setPlaceholderText(say("Filter: words, -word, \"a phrase\", dtype:fp16"));
    m_query->steer(m_table);
    m_results->addWidget(m_empty);
    m_results->addWidget(m_table);
    m_results->setMinimumWidth(340);
    m_empty->explain(say("Opening the knowledge base…"), {});

    QWidget* facets = panel("side", column({m_facets}));
    QWidget* results = panel("page", column({row({m_query}, 0, {12, 12, 12, 4}), m_results}));
    setLayout(column({splitter({facets, results, m_detail}, {216, 450, 520}, 2)}));
    setFocusProxy(m_query);
    addDetailCommands(facets, results);

    connect(m_detail, &DetailPane::announced, this, &View::announced);
    connect(m_detail, &DetailPane::placeRequested, this, &View::placeRequested);

    connect(m_table->verticalScrollBar(), &QScrollBar::valueChanged, this,
            [this](int position) { m_wantedPosition = m_presenting ? m_wantedPosition : position; });
    connect(m_query, &QLineEdit::textChanged, this, &KernelsView::applyQuery);
    connect(m_query, &QLineEdit::returnPressed, m_table, qOverload<>(&QWidget::setFocus));
    connect(m_facets, &FacetPanel::toggled, this, [this](Facet facet, const std::string& value, bool wanted) {
        Query query(m_query->text().toStdString());
        query.set(facet, value, wanted);
        m_query->setText(query.terms().empty() ? QString() : qs(query.text()) + ' ');
    });
    connect(m_table->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            [this](const QModelIndex& current) {
                const Sample* sample = m_model->sampleAt(current);
                if (sample != nullptr && !m_presenting)
                    m_wanted = sample->path();
                m_detail->present(sample);
            });
    connect(m_table, &QTreeView::activated, m_detail, &DetailPane::exportRequested);
}

void KernelsView::addDetailCommands(QWidget* facets, QWidget* results) {
    for (int tab = 0; tab < m_detail->tabs()->count(); ++tab)
        addCommand(Menu::View, "", m_detail->tabs()->tabText(tab), QKeySequence("Alt+" + QString::number(tab + 1)),
                   [this, tab] { m_detail->tabs()->setCurrentIndex(tab); });
    QAction* exporting = addCommand(Menu::File, "export", say("&Export Kernel…"), QKeySequence("Ctrl+E"), [this] {
        emit exportRequested(m_detail->sample()->path(), m_detail->kernelReference().toStdString(), {},
                             m_detail->tried(), m_detail->firstShape());
    });
    QAction* comparing =
        addCommand(Menu::File, "compare", say("&Compare Kernels…"), QKeySequence("Ctrl+Shift+C"), [this] {
            (new CompareDialog(m_catalogue, m_detail->kernel(), m_detail->platform(), this))->open();
        });
    m_enlarging = addCommand(Menu::View, "enlarge", say("En&large the Details"), QKeySequence("F11"), [] {});
    m_enlarging->setCheckable(true);
    m_detail->tabs()->setCornerWidget(
        panel("", row({toolButton(comparing, "compare"), toolButton(m_enlarging, "enlarge")}, 2, {0, 3, 10, 4})));
    const auto enable = [this, exporting, comparing] {
        exporting->setEnabled(m_detail->kernel() != nullptr);
        comparing->setEnabled(m_detail->kernel() != nullptr);
        if (m_detail->sample() == nullptr)
            m_enlarging->setChecked(false);
    };
    enable();
    connect(m_detail, &DetailPane::kernelChanged, this, enable);
    connect(m_detail, &DetailPane::exportRequested, exporting, &QAction::trigger);
    for (QWidget* pane : {facets, results})
        connect(m_enlarging, &QAction::toggled, pane, &QWidget::setHidden);
}

void KernelsView::setPlatform(const std::shared_ptr<const ir::Target>& platform) {
    m_detail->setPlatform(platform);
}

void KernelsView::present(CataloguePtr catalogue) {
    // The model points into the old catalogue until it is reset.
    const CataloguePtr old = std::exchange(m_catalogue, std::move(catalogue));
    if (!old || old->snapshot->folder() != m_catalogue->snapshot->folder()) {
        m_wanted.clear();
        if (old)
            m_query->clear();
        return applyQuery();
    }
    const QScopedValueRollback presenting(m_presenting, true);
    applyQuery();
    if (m_detail->sample() != nullptr && m_detail->sample()->path() == m_wanted) {
        m_table->doItemsLayout();
        m_table->verticalScrollBar()->setValue(m_wantedPosition);
    }
}

QVariantMap KernelsView::state() const {
    return {{"query", m_query->text()}, {"sample", qs(m_wanted)}, {"tab", m_detail->tabs()->currentIndex()}};
}

bool KernelsView::isInUse() const {
    return !m_query->text().isEmpty() || m_table->currentIndex().row() > 0 || m_detail->tabs()->currentIndex() > 0;
}

void KernelsView::restore(const QVariantMap& state) {
    if (isInUse())
        return;
    m_query->setText(state["query"].toString());
    m_detail->tabs()->setCurrentIndex(state["tab"].toInt());
    m_wanted = state["sample"].toString().toStdString();
    const QScopedValueRollback presenting(m_presenting, true);
    applyQuery();
    m_wantedPosition = m_table->verticalScrollBar()->value();
}

void KernelsView::filter(const QString& query) {
    m_enlarging->setChecked(false);
    m_query->setText(query + ' ');
}

bool KernelsView::reveal(const std::string& path, const std::string& kernel, int line) {
    const Sample* sample = m_catalogue ? m_catalogue->find(path) : nullptr;
    if (sample == nullptr)
        return false;
    if (!m_model->indexOf(sample).isValid())
        m_query->setText(sample->row != nullptr && sample->row->claim == Claim::Other ? "state:excluded " : "");
    m_table->setCurrentIndex(m_model->indexOf(sample));
    m_detail->reveal(kernel, line);
    return true;
}

void KernelsView::focusSearch() {
    m_enlarging->setChecked(false);
    m_query->setFocus();
    m_query->selectAll();
}

void KernelsView::applyQuery() {
    if (!m_catalogue)
        return;
    const Query query(m_query->text().toStdString());
    const auto samples = select(*m_catalogue, query);

    const auto same =
        std::ranges::find_if(samples, [&](const Match& match) { return match.sample->path() == m_wanted; });
    m_facets->present(*m_catalogue, query);
    m_model->setSamples(samples);
    m_results->setCurrentWidget(samples.empty() ? static_cast<QWidget*>(m_empty) : m_table);
    if (samples.empty()) {
        explainEmptyTable(query);
        m_detail->present(nullptr);
    } else {
        m_table->setCurrentIndex(same != samples.end() ? m_model->indexOf(same->sample) : m_model->index(0, 0));
    }
    setSummary(qs(summarise(samples, *m_catalogue)));
}

void KernelsView::explainEmptyTable(const Query& query) {
    if (m_catalogue->samples.empty() && m_catalogue->analysed)
        return m_empty->explain(say("This knowledge base lists no samples"),
                                say("They are the rows of `{}`.", layout::kernelIndex));
    if (!m_catalogue->analysed)
        return m_empty->explain(say("No sample fits yet"), say("States and topologies are still being worked out."));
    if (query.terms().empty())
        return m_empty->explain(say("Every row is excluded"), qs(stateMeaning(State::Excluded)),
                                say("Show excluded rows"), [this] { m_query->setText("state:excluded "); });
    const auto unknown = unknownValueIn(query, *m_catalogue);
    m_empty->explain(
        say("No sample fits"),
        unknown
            ? qs(unknown->message())
            : say("Remove a word or a filter. Words are looked for in techniques, file names, kernel names and topologies."),
        say("Clear the filter"), [this] {
            m_query->clear();
            focusSearch();
        });
}

} // namespace kshelf::ui
