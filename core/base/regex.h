#pragma once

#include "core/base/text.h"

#include <memory>
#include <optional>

class QRegularExpression;

namespace kshelf {

/// A Perl-style pattern over UTF-8 text. `\w`, `\s` and `\b` know Unicode, as Python's do.
class Regex final {
public:
    /// Patterns are ours, never a user's, so a malformed one throws.
    explicit Regex(std::string_view pattern);

    bool finds(std::string_view text) const;
    /// The first match and then its groups; a group that took no part is empty.
    std::optional<Strings> first(std::string_view text) const;
    /// Every match, each as `first` gives it.
    std::vector<Strings> all(std::string_view text) const;
    struct Match {
        int column = 1; ///< In characters.
        Strings groups;
    };
    /// As `all`, with where each match starts.
    std::vector<Match> located(std::string_view line) const;
    std::string replaced(std::string_view text, std::string_view replacement) const;

private:
    std::shared_ptr<const QRegularExpression> m_expression;
};

} // namespace kshelf
