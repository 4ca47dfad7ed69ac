#pragma once

#include <vector>

namespace kshelf::ui {

class KernelsView;
class PagesView;
class Settings;
class View;

struct Views {
    KernelsView* kernels = nullptr;
    PagesView* pages = nullptr;
    std::vector<View*> all; ///< In the side bar's order.
};

Views makeViews(Settings& settings);

} // namespace kshelf::ui
