#include "ui/review/stamp_dialog.h"

#include "core/review/stamping.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"
#include "ui/widgets/sheet.h"

#include <QCheckBox>
#include <QPushButton>

#include <boost/algorithm/string/join.hpp>

namespace kshelf::ui {
namespace {

Result<void> stampAll(const Snapshot& snapshot, const Strings& paths) {
    std::vector<StampPlan> plans;
    for (const std::string& path : paths) {
        auto plan = planStamp(snapshot, path);
        if (!plan)
            return Failure(plan.error());
        plans.push_back(std::move(*plan));
    }
    return applyStamps(plans);
}

} // namespace

StampDialog::StampDialog(SnapshotPtr snapshot, const std::vector<SourcePtr>& files, const SourcePtr& ticked,
                         QWidget* parent)
    : QDialog(parent), m_snapshot(std::move(snapshot)), m_confirmation(new QCheckBox(qs(stampStatement()))),
      m_problem(new TextBlock({}, Face::Body, Ink::Bad)), m_stamp(button(say("Stamp"), "confirmStamp", "primary")) {
    setObjectName("stampDialog");
    setWindowTitle(say("Stamp re-validated files"));
    setAttribute(Qt::WA_DeleteOnClose);
    m_confirmation->setObjectName("revalidated");
    const auto updateButton = [this] { m_stamp->setEnabled(m_confirmation->isChecked() && !chosenPaths().empty()); };
    auto* sheet = new Sheet;
    sheet->setAccessibleName(say("Files"));
    sheet->rebuild([&] {
        sheet->section({})->addWidget(new TextBlock(say(
            "A stamp says that the record in a file's header was earned by the code as it is now. Only the stamp line changes: bring the record's date and result up to date yourself.")));
        QVBoxLayout* list = sheet->section(say("Files"));
        for (const SourcePtr& file : files) {
            auto* box = new QCheckBox(withoutMnemonics(qs(printable(file->path()))));
            box->setObjectName(qs("stamp:" + file->path()));
            box->setChecked(file == ticked);
            connect(box, &QCheckBox::toggled, this, updateButton);
            list->addWidget(box);
            m_choices.emplace_back(file->path(), box);
        }
    });
    QPushButton* cancel = button(say("Cancel"), "cancelStamp");
    QHBoxLayout* buttons = row({m_problem, cancel, m_stamp});
    buttons->setStretch(0, 1);
    setLayout(column(
        {panel("page", column({sheet})), panel("footer", column({m_confirmation, buttons}, 12, {20, 14, 20, 12}))}));
    resize(680, 230 + 28 * std::min(static_cast<int>(files.size()), 10));
    updateButton();
    cancel->setFocus();
    connect(m_confirmation, &QCheckBox::toggled, this, updateButton);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_stamp, &QPushButton::clicked, this, &StampDialog::stamp);
}

Strings StampDialog::chosenPaths() const {
    Strings paths;
    for (const auto& [path, box] : m_choices) {
        if (box->isChecked())
            paths.push_back(path);
    }
    return paths;
}

void StampDialog::stamp() {
    if (m_job.isRunning())
        return;
    m_job.start([snapshot = m_snapshot, paths = chosenPaths()](Progress&) { return stampAll(*snapshot, paths); },
                [this, paths = chosenPaths()](const Result<void>& result) {
                    if (!result)
                        return m_problem->setText(qs(result.error().message()));
                    emit stamped(say("Stamped {}", printable(boost::join(paths, ", "))));
                    accept();
                });
}

} // namespace kshelf::ui
