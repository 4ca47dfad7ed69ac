#include "core/kb/source_file.h"

#include "core/anatomy/anatomy.h"
#include "core/ir/lower.h"
#include "core/kb/links.h"
#include "core/markdown/excess.h"

namespace kshelf {

SourceFile::SourceFile(std::string path, Result<DecodedText> content)
    : m_path(std::move(path)), m_content(std::move(content)) {
    if (const auto fits = isPage(m_path) ? markdown::checkLimits(text(), m_path) : Result<void>(); !fits)
        m_content = Failure(fits.error());
}

const Stamp& SourceFile::stamp() const {
    return m_stamp.get([this] { return m_content ? readStamp(text(), m_path) : Stamp(); });
}

const Header& SourceFile::header() const {
    return m_header.get([this] { return readHeader(text(), m_path); });
}

const Result<KernelFile>& SourceFile::code() const {
    return m_code.get(
        [this] { return m_content ? readKernelFile(text(), m_path) : Result<KernelFile>(Failure(m_content.error())); });
}

const std::vector<std::shared_ptr<const ir::Function>>& SourceFile::functions() const {
    return m_functions.get(
        [this] { return code() ? ir::lowerKernels(*code()) : std::vector<std::shared_ptr<const ir::Function>>(); });
}

std::size_t SourceFile::indexOf(const Kernel& kernel) const {
    return &kernel - code()->definitions.data();
}

const AnatomyPtr& SourceFile::anatomyOf(const Kernel& kernel) const {
    const auto& anatomies = m_anatomies.get([this] {
        std::vector<AnatomyPtr> all;
        for (const auto& function : functions())
            all.push_back(function ? std::make_shared<const Anatomy>(function) : nullptr);
        return all;
    });
    return anatomies.at(indexOf(kernel));
}

const markdown::Document& SourceFile::page() const {
    return m_page.get([this] { return markdown::parse(text()); });
}

} // namespace kshelf
