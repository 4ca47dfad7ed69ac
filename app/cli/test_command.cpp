#include "app/cli/command.h"
#include "core/base/files.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

namespace kshelf::cli {
namespace {

Result<std::string> runnerScript() {
    const std::filesystem::path program = realPath("/proc/self/exe");
    std::string script = (program.parent_path().parent_path() / "lib/kshelf/run_tests.py").string();
    if (!isFile(script))
        return badInput("is missing, so this installation cannot run tests", script);
    return script;
}

Result<Exit> runTests(const Arguments& arguments, Console& /*console*/) {
    const auto script = runnerScript();
    if (!script)
        return Failure(script.error());
    // -B leaves no `__pycache__` in a knowledge base or in the installation.
    Strings words{arguments.one("--python").value_or("python3"), "-B", *script, arguments.format()};
    for (const std::string& path : arguments.all("PATH")) {
        if (const std::string file = path.substr(0, path.find("::")); !pathExists(file))
            return badInput("there is no such file or folder", file);
        words.push_back(path);
    }
    std::ranges::copy(arguments.all("--"), std::back_inserter(words));
    std::vector<char*> pointers;
    for (std::string& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    // Python takes this process over, and with it the terminal, the signals and the exit status.
    execvp(pointers.front(), pointers.data());
    return badInput("cannot be started: " + std::generic_category().message(errno) +
                        ". Name a Python from 3.9 that has torch and pytest with --python",
                    words.front());
}

} // namespace

Command testCommand() {
    return {.name = "test",
            .summary = "Run these files' own pytest tests on the CPU, each launch a dry run",
            .details = "This executes the files, as pytest does: name only ones that you trust. No NPU runs, and\n"
                       "nothing is validated. A launch whose verdict is not clean fails its test. What follows `--`\n"
                       "goes to pytest, and the exit status is pytest's.\n\n"
                       "Examples:\n"
                       "  kshelf test custom/my_op/test_my_op.py\n"
                       "  kshelf test --python ~/venv/bin/python softmax_impl.py -- -x -k tail",
            .options = {{.name = "PATH",
                         .help = "A file, FILE::TEST, or a folder with test_*.py files",
                         .required = true,
                         .repeats = true},
                        {"--python", "EXE", "A Python from 3.9 that has torch and pytest (default: python3)"}},
            .formats = {"text", "json", "jsonl"},
            .passesOn = true,
            .run = runTests};
}

} // namespace kshelf::cli
