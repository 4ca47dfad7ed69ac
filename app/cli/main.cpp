#include "app/cli/command.h"
#include "app/cli/console.h"
#include "core/base/version.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <csignal>

namespace kshelf::cli {
namespace {

std::vector<Command> allCommands() {
    return {listCommand(),       showCommand(),  diffCommand(),   exportCommand(), searchCommand(), checkCommand(),
            explainCommand(),    stampCommand(), reportCommand(), routeCommand(),  auditCommand(),  statusCommand(),
            regenerateCommand(), runCommand(),   testCommand(),   lspCommand()};
}

void declare(CLI::App& program, const Command& command) {
    CLI::App* parser = program.add_subcommand(command.name, command.summary)->footer(command.details);
    for (const Option& option : command.options) {
        if (option.name.starts_with("--") && option.value.empty()) {
            parser->add_flag(option.name, option.help)->disable_flag_override();
            continue;
        }
        CLI::Option* declared = parser->add_option(option.name, CLI::callback_t(), option.help);
        declared->type_name(option.value)->required(option.required);
        if (option.repeats && option.value.empty())
            declared->expected(1, -1)->allow_extra_args();
        if (option.repeats)
            declared->take_all();
    }
    parser
        ->add_option("--kb", CLI::callback_t(),
                     std::string("The knowledge base: its folder, a file in it, or a checkout that holds it") +
                         (command.takesShelves ? ". Repeat it to open several shelves" : ""))
        ->type_name("PATH")
        ->multi_option_policy(command.takesShelves ? CLI::MultiOptionPolicy::TakeAll : CLI::MultiOptionPolicy::Throw);
    parser->add_option("--format", CLI::callback_t(), "How to print results (default: text)")
        ->check(CLI::IsMember(command.formats));
}

Arguments argumentsOf(const CLI::App& parser, const Strings& passedOn) {
    std::map<std::string, Strings> given{{"--", passedOn}};
    for (const CLI::Option* option : parser.get_options()) {
        if (option->count() > 0)
            given[option->get_name()] = option->results();
    }
    return Arguments(std::move(given));
}

Strings takeAfterDashes(Strings& words) {
    const auto dashes = std::ranges::find(words, "--");
    Strings rest(dashes == words.end() ? dashes : dashes + 1, words.end());
    words.erase(dashes, words.end());
    return rest;
}

Exit fail(Console& console, const Error& error) {
    console.error(error.message());
    return error.kind == Error::Kind::Refusal ? Exit::Refused : Exit::BadCall;
}

Exit run(Strings words, Console& console) {
    CLI::App program("Kernel Shelf: pick a PyPTO-Pro kernel, see what its evidence proves, and export only the kernel.",
                     "kshelf");
    program.set_version_flag("--version", std::string("kshelf ") + version());
    program.footer("The knowledge base is --kb, else $KSHELF_KB, else the working folder, else a built-in demo.\n"
                   "Exit status: 0 done; 1 a refusal or errors found; 2 a wrong call or unreadable input.\n"
                   "`kshelf COMMAND --help` explains one command. `kernelshelf` opens the window.");
    const auto commands = allCommands();
    for (const Command& each : commands)
        declare(program, each);
    if (words.empty()) {
        console.notice(program.help());
        return fail(console, {.cause = "name a command"});
    }
    const auto command =
        std::ranges::find_if(commands, [&](const Command& each) { return each.name == words.front(); });
    if (command == commands.end() && !words.front().starts_with('-'))
        return fail(console, {.cause = "there is no command \"" + words.front() + "\"; see `kshelf --help`"});
    const Strings passedOn = command != commands.end() && command->passesOn ? takeAfterDashes(words) : Strings();
    for (std::string& word : words) {
        // The space keeps `-word` from being read as a bundle of short flags.
        if (command != commands.end() && command->takesQuery && word.size() > 1 && word[0] == '-' && word[1] != '-' &&
            word != "-h")
            word.insert(0, " ");
    }
    try {
        program.require_subcommand(0, 1);
        program.parse(Strings(words.rbegin(), words.rend()));
    } catch (const CLI::Success& success) {
        program.exit(success);
        return Exit::Done;
    } catch (const CLI::ParseError& error) {
        const std::string name = command != commands.end() ? command->name + ' ' : "";
        return fail(console, {.cause = error.what() + ("; see `kshelf " + name + "--help`")});
    }
    if (command == commands.end())
        return fail(console, {.cause = "the command comes first; see `kshelf --help`"});
    const auto result = command->run(argumentsOf(*program.get_subcommand(command->name), passedOn), console);
    return result ? *result : fail(console, result.error());
}

} // namespace
} // namespace kshelf::cli

int main(int argc, char** argv) {
    using namespace kshelf::cli;
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN); // a size limit then fails the write, which is reported and cleaned up
#endif
    Console console;
    try {
        const Exit exit = run(kshelf::Strings(argv + 1, argv + argc), console);
        return static_cast<int>(console.flush() ? exit : fail(console, {.cause = "standard output cannot be written"}));
    } catch (const std::exception& error) {
        return static_cast<int>(fail(console, {.cause = error.what()}));
    }
}
