#pragma once

#include "ui/widgets/code_text.h"

#include <QPlainTextEdit>

class QSyntaxHighlighter;

namespace kshelf::ui {

/// Read-only code with line numbers, highlighting and a shade for each line.
class CodeView final : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeView(const char* name, const QString& accessibleName);

    const CodeText& code() const { return m_code; }
    /// Starts at the code's opening line, unless the reader has moved and the position is to be kept.
    void setCode(CodeText code, bool keepPosition = false);
    /// Scrolls the line to near the top and puts the cursor on it.
    void goToLine(int line);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    template <typename Visitor>
    void forVisibleLines(Visitor visitor) const;
    void paintGutter();
    void placeGutter();

    CodeText m_code;
    QWidget* m_gutter;
    QSyntaxHighlighter* m_highlighter;
};

} // namespace kshelf::ui
