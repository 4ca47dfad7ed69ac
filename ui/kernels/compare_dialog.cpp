#include "ui/kernels/compare_dialog.h"

#include "core/anatomy/anatomy.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"

#include <QComboBox>
#include <QTabWidget>

namespace kshelf::ui {
namespace {

constexpr int labelWidth = 130;

int likeness(const Anatomy* a, const Anatomy* b) {
    if (a == nullptr || b == nullptr)
        return 0;
    const auto shared =
        std::ranges::count_if(a->operations, [&](const std::string& each) { return contains(b->operations, each); });
    return static_cast<int>(3 * shared) - static_cast<int>(b->operations.size());
}

QLayout* threeColumns(QWidget* label, QWidget* left, QWidget* right, QMargins margins) {
    label->setFixedWidth(labelWidth);
    QHBoxLayout* line = row({label, left, right}, 16, margins);
    for (const int side : {1, 2}) {
        QSizePolicy policy = line->itemAt(side)->widget()->sizePolicy();
        policy.setHorizontalPolicy(QSizePolicy::Ignored);
        line->itemAt(side)->widget()->setSizePolicy(policy);
        line->setStretch(side, 1);
    }
    return line;
}

} // namespace

CompareDialog::CompareDialog(CataloguePtr catalogue, const Kernel* kernel, std::shared_ptr<const ir::Target> platform,
                             QWidget* parent)
    : QDialog(parent), m_catalogue(std::move(catalogue)), m_platform(std::move(platform)),
      m_left(choice("compareLeft", say("First kernel"))), m_right(choice("compareRight", say("Second kernel"))),
      m_table(new Sheet({10, 14, 10, 20})), m_diff(new CodeView("compareDiff", say("Source diff"))) {
    setObjectName("compareDialog");
    setWindowTitle(say("Compare two kernels"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_table->setObjectName("compareTable");
    m_table->setAccessibleName(say("Side by side"));
    QStringList labels;
    int left = 0;
    std::pair<int, int> right{INT_MIN, 0}; // likeness, and row
    for (const Sample& sample : m_catalogue->samples) {
        for (const Kernel* each : sample.kernels) {
            left = each == kernel ? static_cast<int>(labels.size()) : left;
            labels << qs(printable(m_kernels.emplace_back(ComparedKernel{sample, *each}).label()));
        }
    }
    for (int at = 0; at < labels.size(); ++at) {
        if (const int alike = likeness(m_kernels[left].anatomy(), m_kernels[at].anatomy());
            at != left && alike > right.first)
            right = {alike, at};
    }
    for (QComboBox* box : {m_left, m_right}) {
        box->addItems(labels);
        box->setMaxVisibleItems(20);
        box->setCurrentIndex(box == m_left ? left : right.second);
        connect(box, &QComboBox::currentIndexChanged, this, &CompareDialog::compare);
    }
    auto* tabs = new QTabWidget;
    tabs->addTab(m_table, say("Side by side"));
    tabs->addTab(m_diff, say("Source diff"));
    QVBoxLayout* whole = column(
        {panel("bar", threeColumns(new QWidget, m_left, m_right, {20, 12, 30, 12})), panel("page", column({tabs}))});
    whole->setStretch(1, 1);
    setLayout(whole);
    resize(QSize(1100, 760).boundedTo(parent->window()->size() - QSize(60, 50)));
    m_right->setFocus();
    compare();
}

void CompareDialog::compare() {
    // The catalogue owns what the two refer to.
    m_job.start([catalogue = m_catalogue, platform = m_platform, left = m_kernels.at(m_left->currentIndex()),
                 right = m_kernels.at(m_right->currentIndex())](
                    Progress&) { return compareKernels(left, right, platform.get()); },
                [this](const Comparison& comparison) { present(comparison); });
}

void CompareDialog::present(const Comparison& comparison) {
    m_diff->setCode(CodeText::diff(comparison.diff.empty() ? phrase("Their code is the same.") : comparison.diff)
                        .openAt(m_kernels.at(m_left->currentIndex()).kernel.name));
    m_table->rebuild(
        [&] {
            for (const Comparison::Part& part : comparison.parts) {
                if (part.rows.empty())
                    continue;
                QVBoxLayout* rows = m_table->section({}, 2);
                rows->addLayout(column({caption(qs(part.title))}, 0, {10, 0, 0, 4}));
                for (const Comparison::Row& each : part.rows) {
                    const auto cell = [&](const std::string& text) {
                        return new TextBlock(text.empty() ? "–" : qs(text), Face::Body,
                                             each.differs() ? Ink::Text : Ink::Muted);
                    };
                    rows->addWidget(panel(each.differs() ? "differs" : "",
                                          threeColumns(new TextBlock(qs(each.label), Face::Body, Ink::Muted),
                                                       cell(each.left), cell(each.right), {10, 4, 10, 3})));
                }
            }
        },
        true);
}

} // namespace kshelf::ui
