#include "ui/shell/views.h"

#include "ui/kernels/kernels_view.h"
#include "ui/pages/pages_view.h"
#include "ui/review/review_view.h"
#include "ui/route/route_view.h"
#include "ui/workspace/workspace_view.h"

namespace kshelf::ui {

Views makeViews(Settings& settings) {
    Views views{new KernelsView, new PagesView(settings), new RouteView(settings), new ReviewView};
    views.all = {views.kernels, views.pages, views.route, views.review, new WorkspaceView(settings)};
    return views;
}

} // namespace kshelf::ui
