#include "ui/shell/views.h"

#include "ui/kernels/kernels_view.h"

namespace kshelf::ui {

Views makeViews([[maybe_unused]] Settings& settings) {
    Views views{new KernelsView};
    views.all = {
        views.kernels,

    };
    return views;
}

} // namespace kshelf::ui
