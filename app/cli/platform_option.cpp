#include "app/cli/platform_option.h"

namespace kshelf::cli {

Option platformOption() {
    return {.name = "--platform",
            .value = "INI",
            .help = "Take on-chip capacities from the SDK's platform file, not the built-in figures"};
}

Result<std::shared_ptr<const ir::Target>> givenPlatform(const Arguments& arguments) {
    const auto path = arguments.one("--platform");
    if (!path)
        return nullptr;
    const auto platform = ir::readTarget(*path);
    if (!platform)
        return Failure(platform.error());
    return std::make_shared<const ir::Target>(*platform);
}

} // namespace kshelf::cli
