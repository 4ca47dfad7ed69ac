#pragma once

#include "core/select/selection.h"

#include <QTreeView>

namespace kshelf::ui {

class MatchModel;

/// The kernels that match, under their samples. The chosen one stays chosen while rows come, go and move.
class KernelList final : public QTreeView {
    Q_OBJECT

public:
    struct Choice {
        std::string diskPath; ///< Empty for whichever is best.
        std::string kernel;   ///< `NAME` or `NAME@LINE`. Empty for the sample's best.
    };

    KernelList();

    /// Their samples must outlive the next call.
    void present(std::vector<Match> matches, bool withFits);
    /// It outlasts a list that lacks it, in which the best row stands in.
    const Choice& choice() const { return m_choice; }
    void choose(Choice choice);
    /// Makes the selected row the choice.
    void keepSelected();
    bool lists(const Sample& sample, const std::string& kernel) const;

    /// Null if the list is empty.
    const Sample* sample() const;
    /// The one of that sample to show. Empty if it has none.
    std::string kernel() const;

signals:
    /// The selected row may be another, or newer.
    void selected();

private:
    void notePosition();
    void restorePosition();
    void selectChoice();

    MatchModel* m_model;
    Choice m_choice;
    int m_position = 0;
    bool m_selectionWasInView = true;
    bool m_selecting = false; ///< The selection is being changed, but not by the user.
};

} // namespace kshelf::ui
