#include "core/checks/wrapper/profile.h"

#include <initializer_list>

namespace kshelf {

const char* profileName(Profile profile) {
    return profile == Profile::Strict ? "strict" : "relaxed";
}

std::optional<Profile> profileNamed(std::string_view name) {
    for (const Profile profile : {Profile::Strict, Profile::Relaxed}) {
        if (name == profileName(profile))
            return profile;
    }
    return std::nullopt;
}

} // namespace kshelf
