// The evidence report that a reviewer attaches or prints.
#pragma once

#include "core/base/rule.h"
#include "core/review/history.h"
#include "core/select/catalogue.h"

namespace kshelf {

struct Changes;

/// One HTML file that needs nothing else: no script, no picture and no link out of itself.
/// `outcomes` are those of `checkKnowledgeBase`. `changes` is null without a base.
std::string reportHtml(const Catalogue& catalogue, Outcomes outcomes, const Checkout& checkout,
                       const Changes* changes = nullptr);

} // namespace kshelf
