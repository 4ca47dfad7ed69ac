#pragma once

#include "core/base/rule.h"
#include "core/review/history.h"
#include "core/select/catalogue.h"

namespace kshelf {

/// One HTML file that needs nothing else: no script, no picture and no link out of itself.
std::string reportHtml(const Catalogue& catalogue, const Outcomes& outcomes, const Checkout& checkout);

} // namespace kshelf
