#include "core/markdown/raw_html.h"

#include "core/base/regex.h"
#include "core/markdown/html_tag.h"

namespace kshelf::markdown {
namespace {

/// Entities such as `&nbsp;` stay entities.
std::string asText(std::string_view html) {
    static const Regex escapedEntity(R"(&amp;(#?\w+;))");
    return escapedEntity.replaced(escapedHtml(html), "&\\1");
}

int numberIn(const std::string& attribute) {
    const bool plain =
        !attribute.empty() && attribute.size() <= 4 && attribute.find_first_not_of("0123456789") == std::string::npos;
    return plain ? std::stoi(attribute) : 0;
}

std::string rebuilt(const HtmlTag& tag, HtmlHooks& hooks) {
    if (tag.name == "!--")
        return {};
    if (tag.closing)
        return "</" + tag.name + '>';
    std::string html = tag.anchor().empty() ? "" : "<span id=\"" + escapedHtml(tag.anchor()) + "\"></span>";
    if (tag.name == "img")
        return html + hooks.image(tag.attribute("src"), tag.attribute("alt"), numberIn(tag.attribute("width")));
    if (tag.name == "a" && tag.attributes.contains("href"))
        return html + hooks.openLink(tag.attribute("href"), {});
    html += '<' + tag.name;
    if (isOneOf(tag.attribute("align"), {"left", "center", "right"}))
        html += " align=\"" + tag.attribute("align") + '"';
    for (const std::string key : {"colspan", "rowspan"}) {
        if (const int span = numberIn(tag.attribute(key)); span > 1)
            html += ' ' + key + "=\"" + std::to_string(span) + '"';
    }
    return html + (tag.attributes.contains("open") ? " open>" : ">");
}

} // namespace

std::string harmlessHtml(std::string_view html, HtmlHooks& hooks) {
    std::string result;
    std::size_t at = 0;
    for (const HtmlTag& tag : tagsIn(html)) {
        result += asText(Span{at, tag.span.begin}.in(html)) + rebuilt(tag, hooks);
        at = tag.span.end;
    }
    return result + asText(html.substr(at));
}

} // namespace kshelf::markdown
