#pragma once

#include "core/select/catalogue.h"

#include <QTemporaryDir>

namespace kshelf::test {

/// A temporary folder to build a knowledge base or a workspace in.
class Shelf {
public:
    std::string path(const std::string& relative = {}) const;
    void write(const std::string& relative, std::string_view bytes) const;
    std::string read(const std::string& relative) const;
    void remove(const std::string& relative) const;
    /// Replaces the first `from`, and throws if there is none.
    void edit(const std::string& relative, std::string_view from, std::string_view to) const;
    void append(const std::string& relative, std::string_view bytes) const;

    /// Copies the demo to `folder`, as an ordinary knowledge base.
    void copyDemo(const std::string& folder = {}) const;
    Catalogue catalogue(const std::string& folder = {}) const;

private:
    QTemporaryDir m_folder;
};

/// The demo's files that tests name.
namespace demo {
constexpr const char* softmax = "examples/samples/softmax/row_softmax_impl.py";
constexpr const char* softmaxGolden = "examples/samples/softmax/row_softmax_golden.py";
constexpr const char* statistics = "examples/samples/norms/row_statistics_impl.py";
constexpr const char* index = "examples/kernel-index.md";
} // namespace demo

/// "path:line: message" for each.
Strings messagesOf(const Findings& findings);

/// The text in another encoding, such as "UTF-16" or "GB18030".
std::string encoded(std::string_view text, const char* encoding);
std::string withLineEnds(std::string_view text, std::string_view lineEnd);

} // namespace kshelf::test
