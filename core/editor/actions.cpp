#include "core/base/phrase.h"
#include "core/deliver/adapt/adapt.h"
#include "core/deliver/scaffold/regenerate.h"
#include "core/editor/buffer.h"
#include "core/editor/features.h"

namespace kshelf::editor {
namespace {

/// By lines, since some editors ask about the cursor alone.
bool touches(Range range, LineRange lines) {
    return range.begin.line <= lines.last && lines.first <= range.end.line;
}

bool touches(Range range, const Finding& finding) {
    return touches(range, {finding.line, std::max(finding.line, finding.end.line)});
}

bool declaresTileAt(const ir::Function& function, Range range) {
    return std::ranges::any_of(function.tiles, [&](const ir::Tile& tile) {
        const Range declaration = function.rangeOf(function.operations[tile.declaration].span);
        return touches(range, {declaration.begin.line, declaration.end.line});
    });
}

/// Working one out lowers the file again for each address, so without a finding it waits until the user asks.
void addRepacks(const SourcePtr& file, const ir::Target* target, const Findings& findings, Range range, Trigger trigger,
                std::vector<Action>& actions) {
    const auto misplaced = std::ranges::find_if(findings, [&](const Finding& finding) {
        return isOneOf(finding.rule, {"tile-overlap", "tile-overflow", "tile-alignment", "scale-address"}) &&
               touches(range, finding);
    });
    const auto mends = misplaced != findings.end() ? std::optional(*misplaced) : std::nullopt;
    if (!mends && trigger == Trigger::Automatic)
        return;
    for (const Kernel* kernel : file->code()->kernels()) {
        const auto& function = file->functions()[file->indexOf(*kernel)];
        if (!function || !declaresTileAt(*function, range))
            continue;
        if (auto edits = repackEdits(file, *kernel, target); edits && !edits->empty())
            actions.push_back({{phrase("Lay the tiles of `{}` out again", kernel->name), std::move(*edits)}, mends});
    }
}

void addRegeneration(const SourceFile& file, Range range, std::vector<Action>& actions) {
    const auto fresh = regenerateWrapper(file);
    if (fresh && fresh->text != file.text() &&
        (touches(range, fresh->kernelLines) || touches(range, fresh->wrapperLines)))
        actions.push_back({{phrase("Regenerate `{}` from the kernel, replacing any edits in it", fresh->name),
                            {editBetween(file.text(), fresh->text)}}});
}

} // namespace

std::vector<Action> actionsAt(const Session& session, const Document& document, const Findings& findings, Range range,
                              Trigger trigger) {
    std::vector<Action> actions;
    for (const Finding& finding : findings) {
        if (finding.fix && touches(range, finding))
            actions.push_back({*finding.fix, finding});
    }
    if (document.isPython()) {
        addRepacks(document.source(), session.options().platform.get(), findings, range, trigger, actions);
        addRegeneration(*document.source(), range, actions);
    }
    return actions;
}

} // namespace kshelf::editor
