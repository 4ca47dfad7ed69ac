#pragma once

#include "core/read/tasks.h"
#include "ui/widgets/job.h"

#include <QWidget>

namespace kshelf::ui {

class EmptyState;
class ItemList;
class SearchField;
class Sheet;

/// The router's tasks as a list to search, beside a summary of the knowledge base.
class StartPage final : public QWidget {
    Q_OBJECT

public:
    StartPage();

    void present(CorpusPtr corpus);

signals:
    void placeRequested(const kshelf::Place& place);
    void queryRequested(const QString& query);

private:
    void findTasks(bool keepPosition);
    void presentTasks(const std::vector<TaskMatch>& tasks, bool keepPosition);
    void presentSummary();

    CorpusPtr m_corpus;
    SearchField* m_words;
    ItemList* m_tasks;
    EmptyState* m_empty;
    ItemList* m_summary;
    Job m_job;
};

} // namespace kshelf::ui
