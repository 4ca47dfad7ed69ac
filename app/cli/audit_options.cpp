#include "app/cli/audit_options.h"

namespace kshelf::cli {

Option profileOption() {
    return {"--profile", "NAME",
            "strict (default), or relaxed, which also allows empty_like, workspaces and repeated launches"};
}

Result<AuditOptions> givenAuditOptions(const Arguments& arguments) {
    const std::string name = arguments.one("--profile").value_or(profileName(Profile::Strict));
    const auto profile = profileNamed(name);
    if (!profile)
        return badInput("--profile is strict or relaxed, not \"" + name + '"');
    return givenPlatform(arguments).map([&](const auto& platform) { return AuditOptions{*profile, platform}; });
}

} // namespace kshelf::cli
