#include "core/kb/terms.h"

#include "core/base/json.h"
#include "core/base/regex.h"
#include "core/kb/index_table.h"
#include "core/kb/snapshot.h"

#include <boost/algorithm/string/predicate.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace kshelf {
namespace {

Strings termNamesIn(const markdown::Cell& cell) {
    static const Regex name(R"([^,，、;；/()（）]+)");
    Strings names;
    for (const Strings& match : name.all(cell.text)) {
        if (!wordsOf(match[0]).empty())
            appendOnce(names, lower(trim(match[0])));
    }
    return names;
}

/// `layer_norm`, `layer norm` and `layernorm` are one name.
bool holdsName(const Strings& names, std::string_view words) {
    const auto joined = [](std::string_view name) {
        std::string letters(name);
        std::erase_if(letters, [](char byte) { return byte == ' ' || byte == '_' || byte == '-'; });
        return letters;
    };
    const std::string wanted = joined(words);
    return std::ranges::any_of(names, [&](const std::string& name) { return joined(name) == wanted; });
}

/// Chinese has no spaces, so a term may be part of what was typed, or the other way round. The longest term that was
/// typed counts: whoever types 层归一化 does not ask for every 归一化.
std::vector<const Term*> chineseTermsIn(const std::string& word, const std::vector<Term>& terms) {
    std::vector<const Term*> found;
    const auto collect = [&](auto fits) {
        for (const Term& term : terms) {
            if (std::ranges::any_of(term.chinese, fits))
                found.push_back(&term);
        }
    };
    const bool chinese = characterCount(word) != word.size() && characterCount(word) >= 2;
    collect([&](const std::string& name) { return name == word; });
    const bool isWholeTerm = !found.empty();
    collect([&](const std::string& name) {
        return chinese && name != word &&
               (boost::contains(name, word) ||
                (!isWholeTerm && characterCount(name) >= 2 && boost::contains(word, name)));
    });
    return found;
}

} // namespace

Glossary::Glossary(const Snapshot& snapshot) {
    static const Json builtIn = builtInJson("terms.json");
    static const std::vector<Column> columns{{"Term", {"term", "english"}, true},
                                             {"Chinese", {"chinese", "中文"}, true}};
    for (const Json& term : itemsOf(memberOf(builtIn, "terms")))
        terms.push_back({stringsOf(memberOf(term, "english")), stringsOf(memberOf(term, "chinese")),
                         stringsOf(memberOf(term, "short"))});
    Findings ignored; // the page is optional, and may hold other tables
    for (const std::string& path : snapshot.paths()) {
        if (!path.ends_with("/terminology.md") && path != "terminology.md")
            continue;
        for (const IndexRow& row : readIndexRows(*snapshot.file(path), columns, ignored))
            terms.push_back({termNamesIn(row.cells[0]), termNamesIn(row.cells[1])});
    }
}

bool isTerm(std::string_view words, const std::vector<Term>& terms) {
    return std::ranges::any_of(
        terms, [&](const Term& term) { return contains(term.english, words) || contains(term.chinese, words); });
}

Strings aliasesOf(const std::string& word, const std::vector<Term>& terms) {
    Strings aliases;
    const auto add = [&](const Strings& names) {
        for (const std::string& name : names)
            appendOnce(aliases, name);
    };
    for (const Term* term : chineseTermsIn(word, terms)) {
        add(term->english);
        add(term->abbreviations);
        add(term->chinese);
    }
    for (const Term& term : terms) {
        const bool isShort = contains(term.abbreviations, word);
        if (isShort)
            add(term.english);
        if (isShort || holdsName(term.english, word)) {
            add(term.abbreviations);
            add(term.chinese);
        }
    }
    std::erase(aliases, word);
    return aliases;
}

} // namespace kshelf
