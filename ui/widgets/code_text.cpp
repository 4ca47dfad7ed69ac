#include "ui/widgets/code_text.h"

#include "core/base/text.h"
#include "core/kernel/highlight.h"
#include "ui/widgets/say.h"

#include <QRegularExpression>

namespace kshelf::ui {
namespace {

/// With nothing invisible that could reorder the text, and no separator that Qt would count as a line.
QString displayed(std::string_view source) {
    if (source.ends_with('\n'))
        source.remove_suffix(1);
    return qs(printable(source)).replace(QChar::ParagraphSeparator, "\\u2029").replace(QChar::LineSeparator, "\\u2028");
}

} // namespace

CodeText CodeText::of(std::string_view path, std::string_view source) {
    constexpr std::size_t longestStyledLine = 2000;
    CodeText code{.text = displayed(source)};
    code.lines.resize(code.text.count('\n') + 1);
    const std::string text = code.text.toStdString();
    const LineIndex index(text);
    for (const python::StyledSpan& styled : highlightFile(path, text)) {
        const LineRange range = index.linesOf(styled.span);
        for (int line = range.first; line <= range.last; ++line) {
            const Span whole = index.span(line);
            const Span part{std::max(styled.span.begin, whole.begin), std::min(styled.span.end, whole.end)};
            if (whole.end - whole.begin <= longestStyledLine)
                code.lines[line - 1].runs.push_back(
                    {static_cast<int>(qs(Span{whole.begin, part.begin}.in(text)).size()),
                     static_cast<int>(qs(part.in(text)).size()), styled.style});
        }
    }
    return code;
}

CodeText& CodeText::openAt(std::string_view function) {
    const QRegularExpression definition(R"(^[^#/\n]*\b(def|void)\s+)" + QRegularExpression::escape(qs(function)) +
                                            R"(\s*\()",
                                        QRegularExpression::MultilineOption);
    if (const qsizetype at = text.indexOf(definition); at >= 0)
        openingLine = static_cast<int>(text.first(at).count('\n')) + 1;
    return *this;
}

CodeText CodeText::diff(std::string_view unifiedDiff) {
    CodeText code{.text = displayed(unifiedDiff), .numbered = false};
    const auto lines = splitLines(unifiedDiff);
    // A removed line can start with "--" too, but no hunk follows it directly.
    const auto opensFile = [&](std::size_t at) {
        return at + 2 < lines.size() && lines[at].starts_with("--- ") && lines[at + 1].starts_with("+++ ") &&
               lines[at + 2].starts_with('@');
    };
    for (const std::string_view line : lines) {
        const std::size_t at = code.lines.size();
        const bool heading = line.starts_with('@') || opensFile(at) || (at > 0 && opensFile(at - 1));
        code.lines.push_back({heading                 ? Shade::Left
                              : line.starts_with('+') ? Shade::Added
                              : line.starts_with('-') ? Shade::Removed
                                                      : Shade::Plain});
    }
    return code;
}

} // namespace kshelf::ui
