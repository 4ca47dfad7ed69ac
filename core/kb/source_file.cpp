#include "core/kb/source_file.h"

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

const markdown::Document& SourceFile::page() const {
    return m_page.get([this] { return markdown::parse(text()); });
}

} // namespace kshelf
