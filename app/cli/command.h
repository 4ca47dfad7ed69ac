#pragma once

#include "core/base/result.h"
#include "core/base/text.h"

#include <functional>
#include <map>
#include <optional>

namespace kshelf::cli {

class Console;

enum class Exit { Done = 0, Refused = 1, BadCall = 2 };

struct Option {
    std::string name;  ///< "--to", or "SAMPLE" for a positional argument.
    std::string value; ///< What its value is called in the help; empty for a flag or a positional argument.
    std::string help;
    bool required = false;
    bool repeats = false;
};

/// The options that were given, by name.
class Arguments final {
public:
    explicit Arguments(std::map<std::string, Strings> given) : m_given(std::move(given)) {}

    bool has(const std::string& name) const { return m_given.contains(name); }
    Strings all(const std::string& name) const { return has(name) ? m_given.at(name) : Strings(); }
    std::optional<std::string> one(const std::string& name) const {
        return has(name) ? std::optional(m_given.at(name).back()) : std::nullopt;
    }
    std::string format() const { return one("--format").value_or("text"); }

private:
    std::map<std::string, Strings> m_given;
};

/// A command is data, so that only one file includes CLI11. Every command also takes `--kb` and `--format`.
struct Command {
    std::string name;
    std::string summary;
    std::string details; ///< Shown after the options.
    std::vector<Option> options;
    Strings formats{"text", "json"};
    bool takesShelves = false; ///< `--kb` may be repeated.
    bool takesQuery = false;   ///< Its arguments may start with a dash.
    bool passesOn = false;     ///< The words after `--` are for another program, and are given under that name.
    std::function<Result<Exit>(const Arguments&, Console&)> run;
};

Command listCommand();
Command showCommand();
Command diffCommand();
Command exportCommand();
Command searchCommand();
Command checkCommand();
Command explainCommand();
Command stampCommand();
Command reportCommand();
Command auditCommand();
Command routeCommand();
Command statusCommand();
Command regenerateCommand();
Command runCommand();
Command testCommand();
Command lspCommand();

} // namespace kshelf::cli
