#include "ui/widgets/theme.h"

#include "core/base/files.h"
#include "ui/widgets/say.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>

#include <map>

namespace kshelf::ui {
namespace {

const Theme& themeFor(bool dark) {
    static const Theme light{false,
                             0xf6f7f9,
                             0xffffff,
                             0xebedf1,
                             0xe2e5ea,
                             0xcbd0d9,
                             0x1b1f27,
                             0x5a6372,
                             0x8b93a1,
                             0xffffff,
                             {0x515b6b, 0x3f55d6, 0x17753f, 0x935a00, 0xc02d2d},
                             {0x8a35b8, 0x2440c0, 0x2b5fb0, 0x9a4a08, 0x0a6e78, 0x21733c, 0x6b7482, 0x9a4a08}};
    static const Theme night{true,
                             0x17191e,
                             0x1e2128,
                             0x2a2e37,
                             0x2e323b,
                             0x444a57,
                             0xe4e7ec,
                             0xa0a8b6,
                             0x717a89,
                             0x10131a,
                             {0xaab3c2, 0x8fa2ff, 0x5fcf8d, 0xe8b455, 0xff8a84},
                             {0xd09df5, 0x9db4ff, 0x86b8f5, 0xeeb071, 0x6fd0d8, 0x8fd19e, 0x8891a0, 0xeeb071}};
    return dark ? night : light;
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < palette.color(QPalette::WindowText).lightness();
}

/// Qt 6.4 has no colour scheme to ask for, so this goes by the palette that the desktop gives.
bool systemIsDark() {
    QApplication::setPalette(QPalette());
    return isDark(QApplication::palette()) || qEnvironmentVariable("GTK_THEME").endsWith("dark", Qt::CaseInsensitive);
}

QPalette paletteOf(const Theme& colours) {
    QPalette palette(colours.surface, colours.window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, colours.faint);
    }
    palette.setColor(QPalette::Window, colours.window);
    palette.setColor(QPalette::Base, colours.surface);
    palette.setColor(QPalette::AlternateBase, colours.window);
    palette.setColor(QPalette::ToolTipBase, colours.surface);
    palette.setColor(QPalette::PlaceholderText, colours.faint);
    palette.setColor(QPalette::Highlight, colours.textSelection());
    palette.setColor(QPalette::Link, colours.colour(Tone::Accent));
    return palette;
}

} // namespace

QColor Theme::tint(Tone tone, double amount) const {
    return blend(colour(tone), amount);
}

QColor Theme::blend(const QColor& ink, double amount) const {
    const auto mix = [&](int base, int added) { return qRound(base + (added - base) * amount); };
    return {mix(surface.red(), ink.red()), mix(surface.green(), ink.green()), mix(surface.blue(), ink.blue())};
}

const Theme& theme() {
    return themeFor(isDark(QApplication::palette()));
}

void prepareTheme(const QString& choice) {
    if (QApplication::font() != fontFor(Face::Body)) {
        QApplication::setStyle("Fusion");
        QApplication::setFont(fontFor(Face::Body));
    }
    QApplication::setPalette(paletteOf(themeFor(choice == "dark" || (choice != "light" && systemIsDark()))));
}

void applyTheme(const QString& choice) {
    prepareTheme(choice);
    std::string styleSheet;
    for (const std::string& name : entriesIn(":/styles")) {
        if (name.ends_with(".qss"))
            styleSheet += resourceText("styles/" + name);
    }
    qApp->setStyleSheet(withThemeColours(qs(styleSheet)));
}

QString withThemeColours(QString styleSheet) {
    const Theme& now = theme();
    std::map<QString, QColor, std::greater<>> colours{// longer names first, so that "text" spares "textSelection"
                                                      {"window", now.window},
                                                      {"surface", now.surface},
                                                      {"hover", now.hover},
                                                      {"border", now.border},
                                                      {"strongBorder", now.strongBorder},
                                                      {"text", now.text},
                                                      {"muted", now.muted},
                                                      {"faint", now.faint},
                                                      {"onAccent", now.onAccent},
                                                      {"selection", now.selection()},
                                                      {"textSelection", now.textSelection()},
                                                      {"accentHover", now.tint(Tone::Accent, 0.88)}};
    for (const auto& [name, tone] : {std::pair<QString, Tone>{"accent", Tone::Accent},
                                     {"good", Tone::Good},
                                     {"warning", Tone::Warning},
                                     {"bad", Tone::Bad}})
        colours.insert(
            {{name, now.colour(tone)}, {name + "Soft", now.tint(tone, 0.07)}, {name + "Line", now.tint(tone, 0.24)}});
    for (std::size_t style = 0; style < now.syntax.size(); ++style)
        colours["syntax" + QString::number(style)] = now.syntax.at(style);
    for (const auto& [name, colour] : colours)
        styleSheet.replace('@' + name, colour.name());
    return styleSheet;
}

QFont fontFor(Face face) {
    const bool code = face == Face::Code || face == Face::SmallCode;
    QFont font = QFontDatabase::systemFont(code ? QFontDatabase::FixedFont : QFontDatabase::GeneralFont);
    font.setFamilies({code ? "JetBrains Mono" : "Inter", font.family(), "Noto Sans CJK SC"});
    font.setStyleHint(code ? QFont::Monospace : QFont::SansSerif);
    constexpr std::array sizes{13, 13, 12, 11, 18, 12, 11};
    font.setPixelSize(sizes.at(static_cast<std::size_t>(face)));
    if (face == Face::Strong || face == Face::Caption || face == Face::Title)
        font.setWeight(QFont::DemiBold);
    if (face == Face::Caption) {
        font.setCapitalization(QFont::AllUppercase);
        font.setLetterSpacing(QFont::AbsoluteSpacing, 0.5);
    }
    return font;
}

} // namespace kshelf::ui
