#pragma once

#include "core/base/json.h"
#include "core/deliver/adapt/adaptation.h"
#include "core/deliver/export_write.h"
#include "core/select/selection.h"

#include <nlohmann/json.hpp>

// The JSON that scripts rely on: fields may be added, never changed or removed.
namespace kshelf::cli {

struct ShownKernel;

Json problemJson(const Finding& finding);
Json listJson(const Catalogue& catalogue, const std::vector<Match>& matches, const KnownFits& fits);
Json showJson(const Sample& sample, const std::vector<ShownKernel>& kernels);
/// `write` is null when the export goes to standard output.
/// Null for none.
Json adaptationJson(const Adaptation& adaptation);
Json exportJson(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const ExportWrite* write,
                bool written);

/// A list of `convert(item)` for each item.
template <typename Items, typename Convert>
Json listOf(const Items& items, Convert convert) {
    Json list = Json::array();
    for (const auto& item : items)
        list.push_back(convert(item));
    return list;
}

} // namespace kshelf::cli
