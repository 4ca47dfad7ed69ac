#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/deliver/origin_kernel.h"
#include "core/editor/features.h"
#include "core/kb/locate.h"

namespace kshelf::editor {

Result<std::optional<SamplePlace>> sampleAt(Session& session, const Document& document, Position position) {
    const auto origin = readOrigin(LineIndex(document.source()->text()).text(position.line));
    if (!origin)
        return std::nullopt;
    if (origin->shelf == "file")
        return refusal(phrase("This was exported from {}, which lay in no knowledge base.", origin->source));
    SnapshotPtr shelf = session.shelfFor(document);
    if (origin->shelf == "demo" && !shelf->isDemo())
        shelf = std::make_shared<const Snapshot>(demoFolder);
    const bool isBuiltIn = shelf->folder() == demoFolder;
    if (isBuiltIn && origin->shelf != "demo")
        return refusal(phrase("No knowledge base is open to look for {} in.", origin->source));
    if (!shelf->has(origin->source))
        return refusal(phrase("The knowledge base has no {}.", origin->source));

    SamplePlace place{
        shelf->file(origin->source), isBuiltIn ? "" : joinPath(shelf->folder(), origin->source), {{1, 1}, {1, 1}}};
    if (const Error* problem = place.source->problem())
        return Failure(*problem);
    if (const Kernel* kernel = kernelOf(*place.source, *origin))
        place.range = LineIndex(place.source->text()).rangeOf(kernel->nameSpan);
    return place;
}

} // namespace kshelf::editor
