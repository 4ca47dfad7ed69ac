#include "core/base/unsaved.h"

#include "core/base/files.h"

#include <map>
#include <mutex>
#include <shared_mutex>

namespace kshelf {
namespace {

struct Registry {
    std::shared_mutex mutex;
    std::map<std::string, UnsavedFile::Content> byRealPath;
    std::size_t lastSerial = 0;
};

Registry& registry() {
    static Registry only;
    return only;
}

} // namespace

UnsavedFile::UnsavedFile(const std::string& path, Result<DecodedText> text) : m_realPath(realPath(path)) {
    const std::scoped_lock lock(registry().mutex);
    m_serial = ++registry().lastSerial;
    if (!m_realPath.empty())
        registry().byRealPath.insert_or_assign(m_realPath, Content{std::move(text), m_serial});
}

UnsavedFile::~UnsavedFile() {
    const std::scoped_lock lock(registry().mutex);
    std::erase_if(registry().byRealPath, [this](const auto& entry) { return entry.second.serial == m_serial; });
}

std::optional<UnsavedFile::Content> UnsavedFile::at(const std::string& path) {
    const std::shared_lock lock(registry().mutex);
    const auto& files = registry().byRealPath;
    const auto found = files.empty() ? files.end() : files.find(realPath(path));
    return found != files.end() ? std::optional(found->second) : std::nullopt;
}

} // namespace kshelf
