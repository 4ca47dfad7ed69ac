#include "ui/widgets/prose_text.h"

#include "ui/widgets/say.h"

namespace kshelf::ui {

QTextCharFormat formatOf(const ProseRun& run, Face face) {
    QTextCharFormat format;
    if (run.isCode && face != Face::Title && face != Face::Caption)
        format.setFont(fontFor(face == Face::Small ? Face::SmallCode : Face::Code));
    if (run.isStrong)
        format.setFontWeight(QFont::DemiBold);
    return format;
}

QString withoutMarks(const QString& text) {
    return qs(plainProse(text.toStdString()));
}

QString proseToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + qs(proseHtml(text.toStdString())) + "</p>";
}

} // namespace kshelf::ui
