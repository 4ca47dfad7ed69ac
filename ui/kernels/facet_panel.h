#pragma once

#include "core/select/selection.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

class FacetBox;

/// A check box with a live count for each dialect, topology, dtype and state.
class FacetPanel final : public Sheet {
    Q_OBJECT

public:
    FacetPanel();

    void present(const Catalogue& catalogue, const Query& query);

signals:
    void toggled(kshelf::Facet facet, const std::string& value, bool wanted);

private:
    using Key = std::pair<Facet, std::string>;

    void addBoxes();

    bool m_indexed = true;
    std::vector<Key> m_keys;
    std::vector<FacetBox*> m_boxes;
};

} // namespace kshelf::ui
