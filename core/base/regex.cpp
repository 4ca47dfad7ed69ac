#include "core/base/regex.h"

#include <QRegularExpression>

#include <stdexcept>

namespace kshelf {
namespace {

Strings groupsOf(const QRegularExpressionMatch& match) {
    Strings groups;
    for (int group = 0; group <= match.regularExpression().captureCount(); ++group)
        groups.push_back(match.captured(group).toStdString());
    return groups;
}

} // namespace

Regex::Regex(std::string_view pattern)
    : m_expression(std::make_shared<QRegularExpression>(QString::fromUtf8(pattern),
                                                        QRegularExpression::UseUnicodePropertiesOption)) {
    if (!m_expression->isValid())
        throw std::logic_error(m_expression->errorString().toStdString() + ": " + std::string(pattern));
}

bool Regex::finds(std::string_view text) const {
    return m_expression->match(QString::fromUtf8(text)).hasMatch();
}

std::optional<Strings> Regex::first(std::string_view text) const {
    const auto match = m_expression->match(QString::fromUtf8(text));
    return match.hasMatch() ? std::optional(groupsOf(match)) : std::nullopt;
}

std::vector<Strings> Regex::all(std::string_view text) const {
    std::vector<Strings> matches;
    for (auto found = m_expression->globalMatch(QString::fromUtf8(text)); found.hasNext();)
        matches.push_back(groupsOf(found.next()));
    return matches;
}

std::vector<Regex::Match> Regex::located(std::string_view line) const {
    const QString text = QString::fromUtf8(line);
    std::vector<Match> matches;
    qsizetype offset = 0;
    int column = 1;
    for (auto found = m_expression->globalMatch(text); found.hasNext();) {
        const QRegularExpressionMatch match = found.next();
        for (; offset < match.capturedStart(); ++offset)
            column += text[offset].isLowSurrogate() ? 0 : 1;
        matches.push_back({column, groupsOf(match)});
    }
    return matches;
}

std::string Regex::replaced(std::string_view text, std::string_view replacement) const {
    return QString::fromUtf8(text).replace(*m_expression, QString::fromUtf8(replacement)).toStdString();
}

} // namespace kshelf
