#pragma once

#include "ui/widgets/text_block.h"

#include <QBoxLayout>
#include <QFrame>
#include <QPushButton>

class QCheckBox;
class QComboBox;
class QLineEdit;

// The small pieces from which views are put together, so that they all space and look alike.
namespace kshelf::ui {

/// Stands for a stretch among the items of a row or a column.
constexpr QWidget* stretch = nullptr;

/// A widget or a layout.
using Items = std::initializer_list<QObject*>;

QVBoxLayout* column(Items items = {}, int spacing = 0, QMargins margins = {});
QHBoxLayout* row(Items items = {}, int spacing = 8, QMargins margins = {});

/// `kind` is "bar", "footer", "side", "page" or "popup".
QFrame* panel(const char* kind, QLayout* layout);
QFrame* card(Tone tone, QLayout* layout);
/// A notice across the whole width, hidden at first.
QFrame* banner(const char* name, Tone tone, const QString& iconName, TextBlock* text, QPushButton* action,
               QWidget* below = nullptr);
/// Panes side by side, of which the one at `growing` takes any further room.
QWidget* splitter(const std::vector<QWidget*>& panes, const QList<int>& widths, int growing);
/// `kind` is "primary", "danger", "link", "title" or empty. `name` is its object name.
QPushButton* button(const QString& text, const char* name, const char* kind = "");
/// A link that shows a path of the knowledge base, and gives way when room is short.
QPushButton* pageLink(const std::string& path);
/// The label is plain text, and gives way when room is short.
QCheckBox* checkBox(const QString& name, const QString& label);
/// The box, with a note under its label.
QLayout* explained(QCheckBox* box, const QString& note);
QLineEdit* textField(const QString& name, const QString& accessibleName, const QString& placeholder = {});
/// An input under its caption.
QLayout* field(const QString& label, QWidget* input);
/// An empty drop-down list.
QComboBox* choice(const char* name, const QString& accessibleName);
/// An icon that triggers the action.
QWidget* toolButton(QAction* action, const QString& iconName);
QWidget* iconView(const QString& name, Tone tone, int size = 16);
TextBlock* caption(const QString& text);
/// An icon beside text.
QHBoxLayout* remark(const QString& iconName, Tone tone, const QString& text, Ink ink = Ink::Text);
/// Labels beside their values. A pair with an empty value is left out.
QLayout* facts(const std::vector<std::pair<QString, QString>>& pairs, Face face = Face::Body);

/// Sets a property that the style sheet selects on.
void restyle(QWidget* widget, const char* property, const QVariant& value);

} // namespace kshelf::ui
