#pragma once

#include <QLineEdit>

#include <vector>

namespace kshelf::ui {

/// Takes the shape of a kernel's first input, and says what is wrong with a text that is none.
class ShapeField final : public QLineEdit {
public:
    explicit ShapeField(const char* name);

    /// Empty unless the text is a shape.
    std::vector<long long> shape() const;
    /// Empty if the text is a shape, or empty.
    QString fault() const;
};

} // namespace kshelf::ui
