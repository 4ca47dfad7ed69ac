#pragma once

#include <vector>

namespace kshelf::ui {

class KernelsView;
class PagesView;
class RouteView;
class Settings;
class View;

struct Views {
    KernelsView* kernels = nullptr;
    PagesView* pages = nullptr;
    RouteView* route = nullptr;
    View* review = nullptr;
    std::vector<View*> all; ///< In the side bar's order.
};

Views makeViews(Settings& settings);

} // namespace kshelf::ui
