#include "ui/route/topology_guide.h"

#include "ui/widgets/parts.h"
#include "ui/widgets/say.h"

namespace kshelf::ui {

TopologyGuide::TopologyGuide() : Sheet({28, 20, 28, 20}) {
    setObjectName("topologyGuide");
    setAccessibleName(say("Topology"));
}

void TopologyGuide::present(const TopologyMap& map) {
    rebuild(
        [&] {
            QVBoxLayout* heading = section({}, 4);
            heading->addWidget(new TextBlock(say("What is the shape of the computation?"), Face::Title));
            heading->addWidget(new TextBlock(
                say("Tick each topology that fits, and the properties that hold. The constraints to read, the patterns to consider and the nearest samples appear here."),
                Face::Body, Ink::Muted));
            QVBoxLayout* list = section({}, 10);
            for (const Route& topology : map.topologies)
                list->addLayout(column({new TextBlock(qs(topology.key), Face::Strong),
                                        new TextBlock(qs(topology.note), Face::Body, Ink::Muted)},
                                       1));
        },
        true);
}

} // namespace kshelf::ui
