#pragma once

#include "core/kernel/kernel_file.h"

#include <map>
#include <set>

namespace kshelf {

/// Which names are views of which pointers, and what is done through them. The dialects' readers fill it in.
class PointerFlow final {
public:
    void derive(const std::string& view, const std::string& source);
    void markPointer(const std::string& name) { m_pointers.insert(name); }
    void markRead(const std::string& name) { m_read.insert(name); }
    void markWritten(const std::string& name) { m_written.insert(name); }
    void markDtype(const std::string& name, const std::string& dtype);

    /// Adds to the parameter what is known of `name` and of every view of it.
    void describe(const std::string& name, kshelf::Parameter& parameter) const;

private:
    std::map<std::string, std::set<std::string>> m_views;
    std::set<std::string> m_pointers;
    std::set<std::string> m_read;
    std::set<std::string> m_written;
    std::map<std::string, std::set<std::string>> m_dtypes;
};

} // namespace kshelf
