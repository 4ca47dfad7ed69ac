#pragma once

#include "core/base/encoding.h"
#include "core/base/lazy.h"
#include "core/kb/header.h"
#include "core/kb/stamp.h"
#include "core/kernel/kernel_file.h"
#include "core/markdown/document.h"

#include <memory>

namespace kshelf {

struct Anatomy;

namespace ir {
struct Function;
}

/// One file as it was when it was read. What is derived from it is computed on first use, once.
class SourceFile final {
public:
    /// `path` is how the file is shown: relative to its knowledge base, or as the user gave it.
    SourceFile(std::string path, Result<DecodedText> content);

    const std::string& path() const { return m_path; }
    /// Why it could not be read, or null.
    const Error* problem() const { return m_content ? nullptr : &m_content.error(); }
    /// Empty if it could not be read.
    std::string_view text() const { return m_content ? m_content->text : std::string_view(); }
    Encoding encoding() const { return m_content ? m_content->encoding : Encoding(); }

    const Stamp& stamp() const;
    const Header& header() const;
    const Result<KernelFile>& code() const;
    const markdown::Document& page() const;

    /// The IR of each of `code()`'s definitions. Null for one that is no PyPTO-Pro kernel.
    const std::vector<std::shared_ptr<const ir::Function>>& functions() const;
    /// Where the kernel stands among `code()`'s definitions, of which it must be one.
    std::size_t indexOf(const Kernel& kernel) const;
    /// Null unless it is a PyPTO-Pro kernel.
    const std::shared_ptr<const Anatomy>& anatomyOf(const Kernel& kernel) const;

private:
    std::string m_path;
    Result<DecodedText> m_content;
    Lazy<Stamp> m_stamp;
    Lazy<Header> m_header;
    Lazy<Result<KernelFile>> m_code;
    Lazy<markdown::Document> m_page;
    Lazy<std::vector<std::shared_ptr<const ir::Function>>> m_functions;
    Lazy<std::vector<std::shared_ptr<const Anatomy>>> m_anatomies;
};

using SourcePtr = std::shared_ptr<const SourceFile>;

} // namespace kshelf
