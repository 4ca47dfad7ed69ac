#pragma once

namespace kshelf {

const char* version();

} // namespace kshelf
