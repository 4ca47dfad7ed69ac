#pragma once

#include "core/python/highlight.h"

#include <QString>

namespace kshelf::ui {

/// Text made ready for a CodeView. It is prepared off the GUI thread.
struct CodeText {
    enum class Shade { Plain, Taken, Left, Added, Removed, Warning, Error };

    struct Run {
        int start = 0;
        int length = 0;
        python::Style style = python::Style::Keyword;
    };

    struct Line {
        Shade shade = Shade::Plain;
        QString label; ///< Shown at the right edge, once for a run of lines that share it.
        std::vector<Run> runs;
    };

    QString text;
    std::vector<Line> lines;
    bool numbered = true;
    int openingLine = 0; ///< Where a view of it starts; 0 for the top.

    /// Opens at the line that defines the function of that name, if there is one.
    CodeText& openAt(std::string_view function);

    static CodeText python(std::string_view source) { return of(".py", source); }
    /// Highlighted by the extension of `path`.
    static CodeText of(std::string_view path, std::string_view source);
    static CodeText diff(std::string_view unifiedDiff);
};

} // namespace kshelf::ui
