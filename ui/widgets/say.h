#pragma once

#include "core/base/phrase.h"

#include <QString>

template <>
struct fmt::formatter<QString> {
    static constexpr auto parse(fmt::format_parse_context& context) { return context.begin(); }
    static auto format(const QString& text, fmt::format_context& context) {
        return fmt::format_to(context.out(), "{}", text.toStdString());
    }
};

namespace kshelf::ui {

inline QString qs(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// `phrase` for the window.
template <typename... Arguments>
QString say(const char* english, const Arguments&... arguments) {
    return qs(phrase(english, arguments...));
}

/// Qt guesses whether a tool tip is HTML. This keeps it text, and lets it wrap.
inline QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

/// For buttons, menus and tabs, where `&` marks a shortcut.
inline QString withoutMnemonics(QString text) {
    return text.replace('&', "&&");
}

} // namespace kshelf::ui
