#include "core/read/page_hooks.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/kb/links.h"
#include "core/read/code_html.h"

namespace kshelf {
namespace {

using LinkKind = PageLink::Kind;

PageLink broken(std::string why) {
    return {.description = std::move(why)};
}

PageLink webLink(const std::string& target) {
    const std::string scheme = lower(target.substr(0, target.find(':')));
    if (isOneOf(scheme, {"http", "https", "mailto"}))
        return {.kind = LinkKind::Web, .description = target};
    return broken(phrase("Not followed: {} is no web address", target));
}

std::string missingImage(const std::string& description, const std::string& why) {
    return fmt::format(R"(<span class="no-image">{}{}</span>)",
                       description.empty() ? "" : escapedHtml(description) + " – ", escapedHtml(why));
}

} // namespace

std::string imageTypeOf(std::string_view path) {
    const std::string extension = extensionOf(path);
    if (isOneOf(extension, {"png", "jpeg", "gif", "webp", "bmp"}))
        return "image/" + extension;
    return extension == "jpg" ? "image/jpeg" : extension == "svg" ? "image/svg+xml" : "";
}

PageLink PageHooks::linkTo(const std::string& target, const std::string& section) const {
    const Snapshot& snapshot = m_corpus.snapshot();
    const LinkEnd end = followLink(snapshot, m_page.path, target);
    if (end.kind == LinkEnd::Kind::External)
        return webLink(std::string(trim(target)));
    if (!end.exists())
        return broken(end.kind == LinkEnd::Kind::WrongCase ? phrase("Broken link: the file is spelled {}", end.path)
                                                           : phrase("Broken link: there is no {}", end.path));
    if (snapshot.nearbyDiskPath(end.path).empty())
        return broken(phrase("Not followed: {} lies outside the knowledge base and its sibling folders", end.path));

    PageLink link{m_corpus.catalogue().find(end.path) != nullptr ? LinkKind::Sample : LinkKind::Page,
                  {end.path.empty() ? "." : end.path},
                  end.path};
    if (end.fragment.starts_with('L'))
        link.place.line = std::atoi(end.fragment.substr(1, 9).c_str());
    if (!isPage(end.path) || link.place.line > 0 || (end.fragment.empty() && section.empty()))
        return link;
    const SourcePtr file = snapshot.nearbyFile(end.path);
    const markdown::Heading* heading = end.fragment.empty() ? file->page().section(section) : nullptr;
    link.place.anchor = heading != nullptr ? heading->anchor : file->page().anchorFor(end.fragment);
    const std::string wanted = end.fragment.empty() ? "§" + section : '#' + end.fragment;
    link.lacksAnchor = link.place.anchor.empty() && wanted != "#top";
    link.description =
        link.lacksAnchor ? phrase("Broken link: {} has no {}", end.path, wanted) : end.path + ' ' + wanted;
    return link;
}

std::string PageHooks::listed(PageLink link) {
    constexpr std::array classes{"page", "sample", "web", "broken"};
    std::string tag =
        fmt::format(R"(<a class="{}" href="link/{}">)",
                    link.lacksAnchor ? "broken" : classes.at(static_cast<std::size_t>(link.kind)), m_page.links.size());
    m_page.links.push_back(std::move(link));
    return tag;
}

std::string PageHooks::openLink(const std::string& target, const std::string& section) {
    return listed(linkTo(target, section));
}

std::string PageHooks::openLinkTo(const std::string& path, int line) {
    return listed({m_corpus.catalogue().find(path) != nullptr ? LinkKind::Sample : LinkKind::Page,
                   {.path = path, .line = line},
                   path});
}

std::string PageHooks::image(const std::string& target, const std::string& description, int width) {
    const LinkEnd end = followLink(m_corpus.snapshot(), m_page.path, target);
    if (end.kind == LinkEnd::Kind::External)
        return missingImage(description, phrase("an image from elsewhere is not loaded"));
    return imageAt(end.path, description, width);
}

std::string PageHooks::imageAt(const std::string& path, const std::string& description, int width) {
    if (!m_imageNumbers.contains(path)) {
        const std::string diskPath = m_corpus.snapshot().nearbyDiskPath(path);
        if (diskPath.empty() || imageTypeOf(path).empty())
            return missingImage(description, phrase("{} is no image in this knowledge base", path));
        m_corpus.snapshot().watch(path);
        auto bytes = readBytes(diskPath, path);
        if (!bytes)
            return missingImage(description, bytes.error().message());
        m_imageBytes += bytes->size();
        if (m_imageBytes > limits::pageImageMebibytes << 20U)
            return missingImage(description, phrase("the images of this page are over the limit of {} MiB",
                                                    limits::pageImageMebibytes));
        m_imageNumbers[path] = m_page.images.size();
        m_page.images.push_back({imageTypeOf(path), std::move(*bytes)});
    }
    return fmt::format(R"(<img src="image/{}" alt="{}"{}>)", m_imageNumbers[path], escapedHtml(description),
                       width > 0 ? fmt::format(R"( width="{}")", width) : "");
}

std::string PageHooks::code(std::string_view language, std::string_view text) {
    return codeHtml(language, text);
}

} // namespace kshelf
