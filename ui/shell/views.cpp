#include "ui/shell/views.h"

#include "ui/kernels/kernels_view.h"
#include "ui/pages/pages_view.h"
#include "ui/review/review_view.h"

namespace kshelf::ui {

Views makeViews(Settings& settings) {
    Views views{new KernelsView, new PagesView(settings)};
    views.all = {
        views.kernels,
        views.pages,
        new ReviewView,
    };
    return views;
}

} // namespace kshelf::ui
