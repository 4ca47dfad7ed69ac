#include "ui/pages/page_context.h"

#include "ui/widgets/item_list.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

#include <algorithm>

namespace kshelf::ui {

PageContext::PageContext()
    : QSplitter(Qt::Vertical), m_outline(new ItemList("outline", say("On this page"))),
      m_relations(new ItemList("relations", say("Routes and backlinks"), 2)) {
    setObjectName("pageContext");
    addWidget(panel("side", column({m_outline}, 0, {0, 6, 0, 0})));
    addWidget(panel("side", column({m_relations}, 0, {0, 6, 0, 0})));
    setHandleWidth(1);
    setChildrenCollapsible(false);
    setMinimumWidth(200);
}

void PageContext::present(const Page& page) {
    const bool same = std::exchange(m_path, page.path) == page.path;
    presentOutline(page, same);
    presentRelations(page, same);
    widget(0)->setVisible(!m_headingLines.empty());
    const int wanted = static_cast<int>(m_outline->items().size()) * m_outline->sizeHintForRow(0) + 18;
    const int room = std::max(height(), 500);
    if (!same)
        setSizes({std::min(wanted, room * 3 / 5), room - std::min(wanted, room * 3 / 5)});
}

void PageContext::presentOutline(const Page& page, bool keepPosition) {
    std::vector<ListItem> items{listHeading(phrase("On this page"))};
    m_headingLines.clear();
    for (const markdown::Heading& heading : page.outline) {
        items.push_back({.title = {heading.text},
                         .indent = heading.level - 1,
                         .open = [this, place = Place{page.path, heading.anchor}] { emit placeRequested(place); }});
        m_headingLines.push_back(heading.line);
    }
    m_outline->setItems(std::move(items), keepPosition);
}

void PageContext::presentRelations(const Page& page, bool keepPosition) {
    std::vector<ListItem> items;
    if (!page.routes.empty())
        items.push_back(listHeading(phrase("Routed from")));
    for (const PageRoute& route : page.routes) {
        ListItem item{.title = {route.name}, .note = qs(route.relation)};
        item.detail.text = route.reason;
        if (route.isTopology)
            item.open = [this, key = qs(route.name)] { emit queryRequested("topology:" + key); };
        items.push_back(std::move(item));
    }
    items.push_back(listHeading(phrase("Linked from")));
    for (const Backlink& backlink : page.backlinks)
        items.push_back({.title = {backlink.title},
                         .detail = {backlink.context},
                         .open = [this, place = backlink.from] { emit placeRequested(place); }});
    if (page.backlinks.empty())
        items.push_back({.title = {phrase("No page links here")}});
    m_relations->setItems(std::move(items), keepPosition);
}

void PageContext::follow(int line) {
    m_outline->moveTo(static_cast<int>(std::upper_bound(m_headingLines.begin(), m_headingLines.end(), line) -
                                       m_headingLines.begin()));
}

} // namespace kshelf::ui
