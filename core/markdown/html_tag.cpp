#include "core/markdown/html_tag.h"

#include "core/base/regex.h"

#include <algorithm>

namespace kshelf::markdown {
namespace {

bool isMarkup(std::string_view name) {
    return isOneOf(name, {"a",     "b",   "blockquote", "br",   "center", "code", "dd",      "del",  "details",
                          "div",   "dl",  "dt",         "em",   "h1",     "h2",   "h3",      "h4",   "h5",
                          "h6",    "hr",  "i",          "img",  "ins",    "kbd",  "li",      "mark", "ol",
                          "p",     "pre", "s",          "span", "strong", "sub",  "summary", "sup",  "table",
                          "tbody", "td",  "tfoot",      "th",   "thead",  "tr",   "u",       "ul"});
}

std::optional<HtmlTag> tagAt(std::string_view html, std::size_t begin) {
    constexpr std::size_t longestTag = 4096;
    static const Regex whole(
        R"re(^<(/?)([A-Za-z][A-Za-z0-9]*)((?:\s+[\w:.-]++(?:\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s"'<>]++))?)*)\s*/?>)re");
    static const Regex attribute(R"re(([\w:.-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'<>]+)))?)re");
    if (html.substr(begin).starts_with("<!--")) {
        const auto end = html.find("-->", begin + 2);
        return HtmlTag{.name = "!--", .span = {begin, end == std::string_view::npos ? html.size() : end + 3}};
    }
    const auto match = whole.first(html.substr(begin, std::min(longestTag, html.find('<', begin + 1) - begin)));
    if (!match || !isMarkup(lower((*match)[2])))
        return std::nullopt;
    HtmlTag tag{
        .name = lower((*match)[2]), .closing = !(*match)[1].empty(), .span = {begin, begin + (*match)[0].size()}};
    for (const Strings& found : attribute.all((*match)[3]))
        tag.attributes.emplace(lower(found[1]), found[2] + found[3] + found[4]);
    return tag;
}

} // namespace

std::string HtmlTag::attribute(const std::string& key) const {
    const auto found = attributes.find(key);
    return found != attributes.end() ? found->second : std::string();
}

std::string HtmlTag::anchor() const {
    return name == "a" && !attributes.contains("id") ? attribute("name") : attribute("id");
}

std::vector<HtmlTag> tagsIn(std::string_view html) {
    std::vector<HtmlTag> tags;
    for (auto at = html.find('<'); at != std::string_view::npos; at = html.find('<', at + 1)) {
        if (auto tag = tagAt(html, at)) {
            at = tag->span.end - 1;
            tags.push_back(std::move(*tag));
        }
    }
    return tags;
}

std::string withoutTags(std::string_view html) {
    std::string text;
    std::size_t at = 0;
    for (const HtmlTag& tag : tagsIn(html)) {
        text.append(html, at, tag.span.begin - at).append(tag.name == "br" ? " " : "");
        at = tag.span.end;
    }
    return text.append(html, at);
}

} // namespace kshelf::markdown
