#pragma once

#include "core/markdown/html.h"
#include "core/read/page.h"

namespace kshelf {

/// Decides where each link and image of a page leads, and lists it in the page.
class PageHooks final : public markdown::HtmlHooks {
public:
    PageHooks(const Corpus& corpus, Page& page) : m_corpus(corpus), m_page(page) {}

    std::string openLink(const std::string& target, const std::string& section) override;
    std::string image(const std::string& target, const std::string& description, int width) override;
    std::string code(std::string_view language, std::string_view text) override;

    /// A link to a path in the knowledge base, which needs no decoding.
    std::string openLinkTo(const std::string& path, int line = 0);
    std::string imageAt(const std::string& path, const std::string& description, int width);

private:
    PageLink linkTo(const std::string& target, const std::string& section) const;
    std::string listed(PageLink link);

    const Corpus& m_corpus;
    Page& m_page;
    std::map<std::string, std::size_t> m_imageNumbers;
    std::size_t m_imageBytes = 0;
};

/// Empty if the file is no image that a page may show.
std::string imageTypeOf(std::string_view path);

} // namespace kshelf
