#include "ui/review/stamps_pane.h"

#include "core/base/paths.h"
#include "core/evidence/evidence.h"
#include "core/review/history.h"
#include "ui/review/stamp_dialog.h"
#include "ui/widgets/code_view.h"
#include "ui/widgets/empty_state.h"
#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <QPushButton>

namespace kshelf::ui {
namespace {

struct Change {
    QString account;
    CodeText code;
};

Change changeOf(const Snapshot& snapshot, const SourceFile& file, Progress& progress) {
    const auto found = stampedRevisionOf(snapshot, file, &progress);
    if (!found)
        return {say("{} This is the file as it is today.", found.error().cause),
                CodeText::of(file.path(), file.text())};
    const Git::Revision& revision = found->revision;
    return {say("The code last matched its stamp in `{}` of {}, \"{}\". This is what has changed since.",
                revision.commit.substr(0, 12), revision.date, printable(revision.subject)),
            CodeText::diff(found->diff)};
}

} // namespace

StampsPane::StampsPane()
    : m_empty(new EmptyState("check", "noStaleFiles")),
      m_list(new ItemList("staleFiles", say("Files whose stamps do not hold"))),
      m_title(new TextBlock({}, Face::Strong)), m_history(new TextBlock({}, Face::Body, Ink::Muted)),
      m_diff(new CodeView("staleDiff", say("Changes"))) {
    m_history->setObjectName("staleHistory");
    QPushButton* stamping = button(say("Stamp…"), "stampButton");
    QHBoxLayout* heading = row({}, 16, {20, 14, 20, 12});
    heading->addLayout(column({m_title, m_history}, 4), 1);
    heading->addWidget(stamping, 0, Qt::AlignTop);
    QVBoxLayout* detail = column({panel("bar", heading)});
    detail->addWidget(m_diff, 1);
    addWidget(panel("page", column({m_empty})));
    addWidget(splitter({panel("page", column({m_list}, 0, {0, 6, 0, 0})), panel("page", detail)}, {380, 760}, 1));
    connect(m_list, &ItemList::moved, this, &StampsPane::presentFile);
    connect(stamping, &QPushButton::clicked, this, &StampsPane::offerStamping);
}

void StampsPane::present(SnapshotPtr snapshot) {
    m_snapshot = std::move(snapshot);
    m_files.clear();
    std::vector<ListItem> items;
    int current = 0;
    std::size_t matching = 0;
    for (const std::string& path : claimedFiles(*m_snapshot)) {
        const SourcePtr file = m_snapshot->file(path);
        const HashState state = file->stamp().state;
        matching += state == HashState::Match ? 1 : 0;
        if (state != HashState::Mismatch && state != HashState::Absent)
            continue;
        current = m_shown && m_shown->path() == path ? static_cast<int>(items.size()) : current;
        items.push_back({.title = {fs::path(path).filename().string()},
                         .detail = {fs::path(path).parent_path().string()},
                         .mark = markOf(state)});
        m_files.push_back(file);
    }
    m_empty->explain(
        matching > 0 ? say("No stamp is stale") : say("There are no stamps to compare"),
        say("Files that validated rows cite and that match their stamps: {}. One that changes will appear here, with what has changed.",
            matching));
    setCurrentIndex(m_files.empty() ? 0 : 1);
    m_list->setItems(std::move(items), true);
    m_list->moveTo(current);
    presentFile();
}

void StampsPane::presentFile() {
    const int at = m_list->currentIndex().row();
    const SourcePtr file = at >= 0 && at < static_cast<int>(m_files.size()) ? m_files[at] : nullptr;
    if (std::exchange(m_shown, file) == file || !file)
        return;
    m_title->setText(qs(file->path()));
    m_history->setText(say("Searching the history…"));
    m_diff->setCode({});
    m_job.start([snapshot = m_snapshot, file](Progress& progress) { return changeOf(*snapshot, *file, progress); },
                [this](Change change) {
                    m_history->setText(change.account);
                    m_diff->setCode(std::move(change.code));
                });
}

void StampsPane::offerStamping() {
    auto* dialog = new StampDialog(m_snapshot, m_files, isVisible() ? m_shown : nullptr, window());
    connect(dialog, &StampDialog::stamped, this, &StampsPane::stamped);
    dialog->open();
}

} // namespace kshelf::ui
