#pragma once

#include "core/deliver/adapt/adaptation.h"
#include "core/read/place.h"
#include "core/select/sample.h"
#include "ui/widgets/theme.h"

#include <QKeySequence>
#include <QVariantMap>
#include <QWidget>

#include <functional>
#include <memory>

class QActionGroup;

namespace kshelf {
class Corpus;
struct Catalogue;
namespace ir {
struct Target;
}
} // namespace kshelf

namespace kshelf::ui {

/// One entry of the side bar. Views know nothing of each other: they ask the shell.
class View : public QWidget {
    Q_OBJECT

public:
    /// A command in the File menu always works; any other only while its view is the current one.
    enum class Menu { File, View, Go };

    View(const char* name, QString title, QString iconName);

    /// A new reading: first of the rows alone, then analysed, then after each change on disk.
    virtual void present(std::shared_ptr<const Catalogue> catalogue) = 0;
    /// The text of that reading, a little later.
    virtual void presentText(const std::shared_ptr<const Corpus>&) {}
    /// The user's platform file, or null for the built-in capacities.
    virtual void setPlatform(const std::shared_ptr<const ir::Target>&) {}
    /// What Find does here.
    virtual void focusSearch() = 0;
    /// Texts, numbers and lists of texts, to be restored after the first reading of the same knowledge base.
    virtual QVariantMap state() const = 0;
    virtual void restore(const QVariantMap& state) = 0;

    const QString& title() const { return m_title; }
    const QString& iconName() const { return m_iconName; }
    const QString& summary() const { return m_summary; }
    const std::vector<std::pair<Menu, QAction*>>& commands() const { return m_commands; }
    void setCurrent(bool current);

signals:
    void summaryChanged();
    /// For the side bar. 0 shows nothing.
    void countChanged(int count, kshelf::ui::Tone tone);
    void announced(const QString& news);
    /// Something that the user asked for was not done.
    void failed(const QString& message);
    /// To read a page or any other file of the knowledge base.
    void placeRequested(const kshelf::Place& place);
    /// To see a sample in the Kernels view. `kernel` may be empty; a `line` above 0 shows the code there.
    void sampleRequested(const std::string& path, const std::string& kernel, int line);
    /// To filter the Kernels view.
    void queryRequested(const QString& query);
    /// To export a sample's kernel. An `op` that is not empty asks for that operator's scaffold.
    /// `firstShape` is for the dialog's dry run.
    void exportRequested(const kshelf::Sample& sample, const std::string& kernel, const QString& op,
                         const kshelf::Adaptation& adaptation = {}, const std::vector<long long>& firstShape = {});
    void editRequested(const QString& diskPath, int line);
    /// To revise a selection file in the Route view.
    void selectionRequested(const QString& diskPath);

protected:
    /// For the status bar.
    void setSummary(const QString& summary);
    QAction* addCommand(Menu menu, const char* name, const QString& text, const QKeySequence& shortcut,
                        std::function<void()> run);

private:
    QString m_title;
    QString m_iconName;
    QString m_summary;
    QActionGroup* m_ownCommands;
    std::vector<std::pair<Menu, QAction*>> m_commands;
};

} // namespace kshelf::ui
