#pragma once

#include "core/base/data.h"
#include "core/deliver/export_write.h"
#include "core/select/catalogue.h"

// The JSON that scripts rely on: fields may be added, never changed or removed.
namespace kshelf::cli {

struct ShownKernel;

Data problemJson(const Finding& finding);
Data listJson(const Catalogue& catalogue, const std::vector<const Sample*>& samples);
Data showJson(const Sample& sample, const std::vector<ShownKernel>& kernels);
/// `write` is null when the export goes to standard output.
Data exportJson(const Sample& sample, const Kernel& kernel, const ExportPlan& plan, const ExportWrite* write,
                bool written);

/// A list of `convert(item)` for each item.
template <typename Items, typename Convert>
Data listOf(const Items& items, Convert convert) {
    Data list = Data::list();
    for (const auto& item : items)
        list.add(convert(item));
    return list;
}

} // namespace kshelf::cli
