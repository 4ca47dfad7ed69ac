#include "ui/kernels/kernels_view.h"

#include "core/kb/layout.h"
#include "core/select/ranking.h"
#include "ui/kernels/compare_dialog.h"
#include "ui/kernels/detail_pane.h"
#include "ui/kernels/facet_panel.h"
#include "ui/kernels/kernel_list.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/search_field.h"
#include "ui/widgets/shape_field.h"

#include <QAction>
#include <QTabWidget>

#include <algorithm>

namespace kshelf::ui {

KernelsView::KernelsView()
    : View("kernelsView", say("Kernels"), "kernel"), m_facets(new FacetPanel),
      m_query(new SearchField("query", "filter", say("Filter samples"))), m_shape(new ShapeField("shape")),
      m_list(new KernelList), m_empty(new EmptyState("search", "noSamples")), m_results(new QStackedWidget),
      m_detail(new DetailPane) {

    m_query->setPlaceholderText(say("Filter: words, -word, dtype:fp16, calls:exp"));
    m_shape->setPlaceholderText(say("Shape: MxN"));
    m_shape->setFixedWidth(116);
    m_query->steer(m_list);
    m_results->addWidget(m_empty);
    m_results->addWidget(m_list);
    m_results->setMinimumWidth(340);
    m_empty->explain(say("Opening the knowledge base…"), {});

    QWidget* facets = panel("side", column({m_facets}));
    QWidget* results = panel("page", column({row({m_query, m_shape}, 8, {12, 12, 12, 4}), m_results}));
    setLayout(column({splitter({facets, results, m_detail}, {208, 462, 520}, 2)}));
    setFocusProxy(m_query);
    addDetailCommands(facets, results);

    connect(m_detail, &DetailPane::announced, this, &View::announced);
    connect(m_detail, &DetailPane::placeRequested, this, &View::placeRequested);

    connect(m_query, &QLineEdit::textChanged, this, &KernelsView::takeQuery);
    connect(m_shape, &QLineEdit::textChanged, this, &KernelsView::takeShape);
    for (QLineEdit* input : std::initializer_list<QLineEdit*>{m_query, m_shape})
        connect(input, &QLineEdit::returnPressed, m_list, qOverload<>(&QWidget::setFocus));
    connect(m_facets, &FacetPanel::toggled, this, [this](Facet facet, const std::string& value, bool wanted) {
        Query query(m_query->text().toStdString());
        query.set(facet, value, wanted);
        m_query->setText(query.terms().empty() ? QString() : qs(query.text()) + ' ');
    });
    connect(&m_fits, &FitFinder::progressed, this, &KernelsView::presentMatches);
    connect(m_list, &KernelList::selected, this, &KernelsView::presentSelected);
    connect(m_detail, &DetailPane::kernelChanged, this, [this] {
        const std::string kernel = m_detail->kernelReference().toStdString();
        if (!kernel.empty() && !m_list->kernel().empty() && kernel != m_list->kernel())
            m_list->choose({m_detail->sample()->diskPath, kernel});
    });
    // Whoever opens a tab has chosen that kernel, even if it was only selected as the first.
    connect(m_detail->tabs(), &QTabWidget::currentChanged, this, [this] {
        if (m_list->choice().diskPath.empty())
            m_list->keepSelected();
    });
    connect(m_list, &QTreeView::activated, m_detail, &DetailPane::exportRequested);
}

void KernelsView::addDetailCommands(QWidget* facets, QWidget* results) {
    for (int tab = 0; tab < m_detail->tabs()->count(); ++tab)
        addCommand(Menu::View, "", m_detail->tabs()->tabText(tab), QKeySequence("Alt+" + QString::number(tab + 1)),
                   [this, tab] { m_detail->tabs()->setCurrentIndex(tab); });
    QAction* exporting = addCommand(Menu::File, "export", say("&Export Kernel…"), QKeySequence("Ctrl+E"), [this] {
        emit exportRequested(*m_detail->sample(), m_detail->kernelReference().toStdString(), {}, m_detail->tried(),
                             m_detail->firstShape());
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
    m_fits.setPlatform(platform);
}

void KernelsView::present(CataloguePtr catalogue) {
    // The model points into the old catalogue until it is reset.
    const CataloguePtr old = std::exchange(m_catalogue, std::move(catalogue));
    const auto staysOpen = [this](const OpenShelf& was) {
        return std::ranges::any_of(m_catalogue->shelves, [&](const OpenShelf& now) {
            return now.snapshot->folder() == was.snapshot->folder();
        });
    };
    if (!old || std::ranges::none_of(old->shelves, staysOpen)) {
        m_matches.clear();
        m_list->present({}, false);
        m_list->choose({});
        if (old)
            m_query->clear();
    }
    applyQuery();
    if (m_catalogue->analysed && m_list->choice().diskPath.empty() && !m_applied.words().empty())
        m_list->keepSelected();
}

QVariantMap KernelsView::state() const {
    return {{"query", m_query->text()},
            {"shape", m_shape->text()},
            {"sample", qs(m_list->choice().diskPath)},
            {"kernel", qs(m_list->choice().kernel)},
            {"tab", m_detail->tabs()->currentIndex()}};
}

bool KernelsView::isInUse() const {
    return !m_query->text().isEmpty() || !m_shape->text().isEmpty() || !m_list->choice().diskPath.empty() ||
           m_detail->tabs()->currentIndex() > 0;
}

void KernelsView::restore(const QVariantMap& state) {
    if (isInUse())
        return;
    m_shape->setText(state["shape"].toString());
    m_query->setText(state["query"].toString());
    m_detail->tabs()->setCurrentIndex(state["tab"].toInt());
    // Earlier releases stored the path inside the knowledge base.
    const std::string path = state["sample"].toString().toStdString();
    const Sample* const inside = path.empty() ? nullptr : m_catalogue->find(path);
    m_list->choose({inside != nullptr ? inside->diskPath : path, state["kernel"].toString().toStdString()});
}

QString KernelsView::shapeText() const {
    return m_shape->text();
}

void KernelsView::setShapeText(const QString& shape) {
    m_shape->setText(shape);
}

void KernelsView::filter(const QString& query) {
    m_enlarging->setChecked(false);
    m_query->setText(query + ' ');
}

bool KernelsView::reveal(const std::string& id, const std::string& kernel, int line) {
    const Sample* sample = m_catalogue ? m_catalogue->find(id) : nullptr;
    if (sample == nullptr)
        return false;
    if (!m_list->lists(*sample, kernel)) {
        const QString shape = m_shape->text();
        m_query->setText(sample->row != nullptr && sample->row->claim == Claim::Other ? "state:excluded " : "");
        m_shape->setText(shape);
    }
    m_list->choose({sample->diskPath, kernel});
    m_detail->reveal(kernel, line);
    return true;
}

void KernelsView::focusSearch() {
    m_enlarging->setChecked(false);
    m_query->setFocus();
    m_query->selectAll();
}

void KernelsView::takeQuery() {
    const Query before = std::exchange(m_applied, Query(m_query->text().toStdString()));
    if (m_applied.shape() != before.shape())
        m_shape->setText(qs(m_applied.shape()));
    // New words ask for another kernel. A facet or a shape only narrows or reorders the list.
    const bool asksAnew = !m_applied.words().empty() && m_applied.words() != before.words();
    applyQuery();
    if (asksAnew)
        m_list->choose({});
    if (m_catalogue && m_catalogue->analysed && (asksAnew || !m_list->choice().diskPath.empty())) {
        if (m_list->sample() != nullptr && !m_list->lists(*m_list->sample(), m_list->kernel()))
            m_list->choose({m_list->sample()->diskPath, {}});
        if (asksAnew || (m_list->sample() != nullptr && m_list->sample()->diskPath != m_list->choice().diskPath))
            m_list->keepSelected();
    }
}

void KernelsView::takeShape() {
    // The field takes over from a `shape:` in the query that now says something else.
    if (!m_applied.shape().empty() && qs(m_applied.shape()) != m_shape->text()) {
        for (const std::string& shape : m_applied.valuesOf(Facet::Shape))
            m_applied.set(Facet::Shape, shape, false);
        m_query->setText(qs(m_applied.text()));
    }
    presentMatches();
}

void KernelsView::applyQuery() {
    if (!m_catalogue)
        return;
    m_matches = select(*m_catalogue, m_applied);
    m_facets->present(*m_catalogue, m_applied);
    m_results->setCurrentWidget(m_matches.empty() ? static_cast<QWidget*>(m_empty) : m_list);
    if (m_matches.empty())
        explainEmptyTable(m_applied);
    presentMatches();
}

void KernelsView::presentMatches() {
    if (!m_catalogue)
        return;
    const Extents shape = m_shape->shape();
    m_list->present(ranked(m_matches, m_fits.known(shape)), !shape.empty());
    QStringList summary{qs(summarise(m_matches, *m_catalogue)), m_shape->fault()};
    if (!shape.empty())
        summary << qs(summariseFits(fitSubjectsOf(m_matches), m_fits.known(shape), shape));
    summary.removeAll({});
    setSummary(summary.join("    "));
}

void KernelsView::presentSelected() {
    m_detail->present(m_list->sample(), m_list->kernel());
    presentFit();
}

void KernelsView::presentFit() {
    const Extents shape = m_shape->shape();
    std::vector<FitSubject> wanted = shape.empty() ? std::vector<FitSubject>() : fitSubjectsOf(m_matches);
    std::optional<ShapeFit> fit;
    if (const Kernel* kernel = m_detail->kernel()) {
        wanted.emplace(wanted.begin(), *m_detail->sample(), *kernel);
        fit = knownFitOf(m_fits.known(shape), *m_detail->sample(), *kernel);
    }
    m_fits.find(wanted, shape);
    m_detail->presentFit(shape, fit);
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
            : say("Remove a word or a filter. Words are looked for in the names and comments of kernels, and in techniques, file names and topologies."),
        say("Clear the filter"), [this] {
            m_query->clear();
            focusSearch();
        });
}

} // namespace kshelf::ui
