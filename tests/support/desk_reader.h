#pragma once

#include "tests/support/desk.h"

namespace kshelf::test {

// The page that the Pages view shows, in the real web engine.

/// The value of a script in the engine's world for the application. Invalid if no page answers.
QVariant evaluate(const Desk& desk, const QString& script);
QString pageText(const Desk& desk);
/// Opens a file through the search box, as a user would, and waits until it shows `words`.
void readPage(const Desk& desk, const QString& title, const QString& words);
/// A real click on the link with that text.
void clickLink(const Desk& desk, const QString& text, Qt::MouseButton button = Qt::LeftButton);

} // namespace kshelf::test
