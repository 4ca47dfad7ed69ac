#pragma once

#include <QColor>
#include <QFont>

#include <array>

namespace kshelf::ui {

enum class Tone { Neutral, Accent, Good, Warning, Bad };

struct Theme {
    bool dark = false;
    QColor window, surface, hover, border, strongBorder;
    QColor text, muted, faint, onAccent;
    std::array<QColor, 5> tones;
    std::array<QColor, 8> syntax; ///< By python::Style.

    QColor colour(Tone tone) const { return tones.at(static_cast<std::size_t>(tone)); }
    /// The surface with a little of the tone in it.
    QColor tint(Tone tone, double amount = 0.09) const;
    QColor blend(const QColor& ink, double amount) const;
    QColor selection() const { return tint(Tone::Accent, dark ? 0.2 : 0.11); }
    QColor textSelection() const { return tint(Tone::Accent, 0.3); }
};

/// The theme of the application's palette.
const Theme& theme();

/// "light", "dark", or anything else for the system's.
void applyTheme(const QString& choice);
/// Its font and palette alone. Widgets are put together much faster before there is a style sheet.
void prepareTheme(const QString& choice);

/// A style sheet with each `@name` replaced by that colour of the theme.
QString withThemeColours(QString styleSheet);

enum class Face { Body, Strong, Small, Caption, Title, Code, SmallCode };

QFont fontFor(Face face);

} // namespace kshelf::ui
