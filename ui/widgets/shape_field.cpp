#include "ui/widgets/shape_field.h"

#include "core/select/known_fits.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {

ShapeField::ShapeField(const char* name) {
    setObjectName(name);
    setAccessibleName(say("Shape"));
    setAcceptDrops(false); // a dropped folder is the window's
    const auto explain = [this] {
        const QString help = say("The shape of the first input, such as 1000x512. Each kernel is tried at it.");
        restyle(this, "invalid", !fault().isEmpty());
        setAccessibleDescription(fault().isEmpty() ? help : fault());
        setToolTip(plainToolTip(accessibleDescription()));
    };
    explain();
    connect(this, &QLineEdit::textChanged, this, explain);
}

Extents ShapeField::shape() const {
    return readShape(text().toStdString()).value_or(Extents());
}

QString ShapeField::fault() const {
    const auto read = readShape(text().toStdString());
    return read ? QString() : qs(read.error().cause);
}

} // namespace kshelf::ui
