#pragma once

#include <QFrame>

class QHBoxLayout;
class QPushButton;

namespace kshelf::ui {

class FlowView;
class TextBlock;

/// Under the diagram: what is selected, with links to its line and to the boxes before and after it.
class FlowTrail final : public QFrame {
public:
    explicit FlowTrail(FlowView& view);

private:
    void present();
    void addNeighbours(const QString& label, const std::vector<std::size_t>& boxes, bool downstream);

    FlowView& m_view;
    TextBlock* m_about;
    QPushButton* m_toggle;
    QPushButton* m_line;
    QWidget* m_neighbours;
    QHBoxLayout* m_links;
};

} // namespace kshelf::ui
