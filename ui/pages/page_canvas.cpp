#include "ui/pages/page_canvas.h"

#include <QUrl>

namespace kshelf::ui {

int numberIn(const QUrl& address, const QString& kind) {
    bool isNumber = false;
    const int number = address.path().section('/', -1).toInt(&isNumber);
    return isNumber && number >= 0 && address.path().section('/', -2, -2) == kind ? number : -1;
}

} // namespace kshelf::ui
