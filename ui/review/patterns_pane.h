#pragma once

#include "core/kb/snapshot.h"
#include "core/read/place.h"
#include "ui/widgets/sheet.h"

namespace kshelf::ui {

/// Each pattern's level beside what its record really covers.
class PatternsPane final : public Sheet {
    Q_OBJECT
public:
    PatternsPane();

    void present(const Snapshot& snapshot);

signals:
    void placeRequested(const kshelf::Place& place);
};

} // namespace kshelf::ui
