#pragma once

#include "core/read/place.h"
#include "core/select/routing.h"
#include "ui/widgets/sheet.h"

class QHBoxLayout;

namespace kshelf::ui {

/// The pages that a request is routed to, and the user's choice among the patterns.
class RoutingPane final : public Sheet {
    Q_OBJECT

public:
    using Reasons = std::map<std::string, std::string>;

    RoutingPane();

    void present(const Routing& routing);
    /// The ticked patterns that are candidates of the routing shown.
    Reasons keptPatterns() const;
    /// They show with the next routing.
    void setKeptPatterns(const Reasons& kept);

signals:
    void keptChanged();
    void gateSet(const std::string& path, bool open, bool overruled);
    void placeRequested(const kshelf::Place& place);

private:
    QHBoxLayout* pageLine(const RoutedReference& page);
    QWidget* patternCard(const RoutedReference& page);
    QLayout* gateLines(const Gate& gate);

    Strings m_candidates;
    Strings m_ticked;
    Reasons m_reasons; ///< Also of unticked patterns, so that a slip of the mouse loses no words.
};

} // namespace kshelf::ui
