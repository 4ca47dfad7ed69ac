#include "core/deliver/ascendc/program.h"

#include "core/ascendc/code.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"

#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <set>

namespace kshelf {

using ascendc::Branching;
using ascendc::Token;

namespace {

/// The `X` of a header that lies wholly between `#ifndef X`, `#define X` and `#endif`; else empty.
std::string_view guardOf(const std::vector<Token>& tokens) {
    const auto isDirective = [&](std::size_t i) { return tokens[i].kind == Token::Kind::Directive; };
    const std::size_t first = !tokens.empty() && isDirective(0) && directiveName(tokens[0]) == "pragma" ? 1 : 0;
    if (tokens.size() < first + 3 || !isDirective(first) || !isDirective(first + 1) ||
        directiveName(tokens[first]) != "ifndef" || directiveName(tokens[first + 1]) != "define")
        return {};
    int depth = 0;
    for (std::size_t i = first; i + 1 < tokens.size(); ++i) {
        const Branching kind = branchingOf(tokens[i]);
        depth += kind == Branching::If ? 1 : kind == Branching::EndIf ? -1 : 0;
        if (depth == 0 || (depth == 1 && kind == Branching::Else))
            return {};
    }
    const std::string_view tested = ascendc::Code(directiveTokens(tokens[first]))[0];
    return tested == ascendc::Code(directiveTokens(tokens[first + 1]))[0] ? tested : "";
}

bool isPragmaOnce(const Token& token) {
    return token.kind == Token::Kind::Directive && directiveName(token) == "pragma" &&
           spelled(directiveTokens(token)) == "once";
}

class Splicer final {
public:
    Splicer(const SourcePtr& main, const FileOpener& open) : m_main(main), m_open(open) {}

    Result<Program> run() {
        if (auto spliced = splice(m_main, 0); !spliced)
            return Failure(spliced.error());
        m_program.text = std::make_unique<const std::string>(std::move(m_text));
        m_program.lines = LineIndex(*m_program.text);
        return std::move(m_program);
    }

private:
    /// The `#if` branches around a place, outermost first. Two that are spelled alike hold or fail together.
    using Branches = Strings;

    /// `before` is the branch that an `#elif` or an `#else` follows.
    std::string branchOf(const Token& directive, const ascendc::Code& words, const std::string& before) {
        for (std::size_t i = 0; i < words.size(); ++i) {
            if (m_macros.contains(words[i]) || words[i] == "__has_include")
                return std::to_string(++m_unlikeBranches);
        }
        return fmt::format("{}#{} {}", before, directiveName(directive), words.text({0, words.size()}));
    }

    /// `spelling` has its quotes or angle brackets. The build's include path is unknown, so the usual places stand in.
    SourcePtr find(std::string_view spelling, const SourceFile& from) {
        if (spelling.size() < 3 || !isOneOf(spelling.substr(0, 1), {"\"", "<"}) || spelling[1] == '/' ||
            spelling.find('.') == std::string_view::npos)
            return nullptr;
        for (const std::filesystem::path includer : {from.path(), m_main->path()}) {
            for (const char* place : {".", "include", "..", "../include", "../common", "../op_kernel"}) {
                const std::string path =
                    joinPath((includer.parent_path() / place).string(), spelling.substr(1, spelling.size() - 2));
                SourcePtr& file = m_files[path];
                if (file = file ? file : m_open(path); file->problem() == nullptr)
                    return file;
            }
        }
        return nullptr;
    }

    Result<void> splice(const SourcePtr& file, int includeLine) {
        const std::vector<Token> tokens = ascendc::liveTokens(file->text());
        const std::string_view guard = guardOf(tokens);
        const bool hasPragma = std::ranges::any_of(tokens, isPragmaOnce);
        std::vector<Branches>& copies = m_copies[file->path()];
        const auto surrounds = [&](const Branches& outer) {
            return std::ranges::all_of(outer, [&](const std::string& branch) { return contains(m_branches, branch); });
        };
        if ((hasPragma || !guard.empty()) && std::ranges::any_of(copies, surrounds))
            return {};
        if (std::ranges::count(m_including, file->path()) > 1) // once more shows what its own conditions leave
            return {};
        if (m_text.size() > limits::fileMebibytes << 20 || m_including.size() > limits::bracketDepth)
            return refusal(phrase("its headers are too large or too deeply nested to be copied in"), m_main->path(),
                           includeLine);
        // A copy under a condition may be followed by another, which `#pragma once` would have skipped.
        const bool needsGuard = hasPragma && guard.empty() && !(m_branches.empty() && copies.empty());
        const int number = m_numbers.emplace(file->path(), m_numbers.size() + 1).first->second;
        copies.push_back(m_branches);
        m_including.push_back(file->path());
        m_program.segments.push_back({m_text.size(), file, needsGuard ? -1 : 1, includeLine});
        if (needsGuard)
            m_text += fmt::format("#ifndef KSHELF_HEADER_{0}\n#define KSHELF_HEADER_{0}\n", number);
        auto copied =
            copy(file, tokens, !guard.empty() && m_guards.emplace(guard, file.get()).first->second == file.get(),
                 includeLine);
        m_text += needsGuard ? "\n#endif\n" : "\n";
        m_including.pop_back();
        return copied;
    }

    /// A guard that no other header shares counts as no branch: what it holds is there, from this copy or an earlier
    /// one.
    Result<void> copy(const SourcePtr& file, const std::vector<Token>& tokens, bool skipsGuard, int includeLine) {
        const std::string_view text = file->text();
        const LineIndex lines(text);
        const std::size_t outerBranches = m_branches.size();
        std::size_t copied = 0;
        const auto cut = [&](Span span) {
            m_text += Span{copied, span.begin}.in(text);
            copied = span.end;
        };
        for (const Token& token : tokens) {
            if (token.kind != Token::Kind::Directive)
                continue;
            const Branching kind = branchingOf(token);
            const ascendc::Code words(directiveTokens(token));
            if (kind == Branching::If && !std::exchange(skipsGuard, false))
                m_branches.push_back(branchOf(token, words, ""));
            else if (kind == Branching::Else && m_branches.size() > outerBranches)
                m_branches.back() = branchOf(token, words, m_branches.back());
            else if (kind == Branching::EndIf && m_branches.size() > outerBranches)
                m_branches.pop_back();
            else if (isOneOf(directiveName(token), {"define", "undef"}))
                m_macros.insert(words[0]);
            else if (isPragmaOnce(token))
                cut(token.span);
            for (std::size_t i = 0; kind != Branching::None && i < words.size(); ++i) {
                const std::size_t close = words.partner(i + 1);
                if (words[i] == "__has_include" && close < words.size() && find(words.text({i + 2, close}), *file)) {
                    cut({words.token(i).span.begin, words.token(close).span.end});
                    m_text += '1'; // the header will not be beside the export
                }
            }
            const std::string spelling = directiveName(token) == "include" ? words.text({0, words.size()}) : "";
            const SourcePtr header = find(spelling, *file);
            if (!header)
                continue;
            const int line = lines.lineAt(token.span.end);
            if (includeLine == 0)
                m_program.localIncludes.emplace_back(line, spelling.substr(1, spelling.size() - 2));
            cut({token.span.begin, lines.span(line).end});
            m_text += '\n';
            if (auto spliced = splice(header, includeLine > 0 ? includeLine : line); !spliced)
                return spliced;
            m_program.segments.push_back({m_text.size(), file, line, includeLine});
        }
        cut({text.size(), text.size()});
        return {};
    }

    const SourcePtr& m_main;
    const FileOpener& m_open;
    Program m_program;
    std::string m_text;
    std::map<std::string, SourcePtr> m_files;
    std::map<std::string, std::vector<Branches>> m_copies;
    std::map<std::string, int> m_numbers;
    std::map<std::string_view, const SourceFile*> m_guards;
    std::set<std::string_view> m_macros;
    Strings m_including;
    Branches m_branches;
    int m_unlikeBranches = 0;
};

} // namespace

const Program::Segment& Program::segmentAt(std::size_t offset) const {
    return std::ranges::upper_bound(segments, offset, {}, &Segment::begin)[-1];
}

Program::Place Program::placeAt(std::size_t offset) const {
    const Segment& segment = segmentAt(offset);
    const int line = segment.line + lines.lineAt(offset) - lines.lineAt(segment.begin);
    return {segment.file.get(), line, segment.includeLine > 0 ? segment.includeLine : line};
}

std::optional<std::size_t> Program::entryOf(const Kernel& kernel) const {
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const std::size_t offset = items[i].nameSpan.begin;
        if (items[i].isKernel() && segmentAt(offset).includeLine == 0 && placeAt(offset).line == kernel.line &&
            (!found || items[i].name == kernel.name))
            found = i;
    }
    return found;
}

Result<Program> readProgram(const SourcePtr& source, const FileOpener& open) {
    auto program = Splicer(source, open).run();
    if (!program)
        return program;
    auto unit = ascendc::splitUnit(*program->text, {});
    if (!unit) {
        const Program::Place place = program->placeAt(program->lines.span(unit.error().line).begin);
        return refusal(unit.error().cause, place.file->path(), place.line);
    }
    program->items = std::move(unit->items);
    return program;
}

} // namespace kshelf
