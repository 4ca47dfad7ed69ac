#include "tests/support/repository.h"

#include "tests/support/process.h"

#include <stdexcept>

namespace kshelf::test {

Repository::Repository() {
    copyDemo("cannbot-skills/ops/pypto-pro-op-kb");
    const std::string entries = "### 1. Masks are lost\n\n### 2. Tails are padded\n";
    write(kb("references/pypto-pro-dsl-limitations-a5.md"),
          "# Limitations\n\n" + entries + "\nMeasured by `tools/probe.py`.\n");
    append(kb("README.md"), "\n[Limitations](references/pypto-pro-dsl-limitations-a5.md)\n");
    write("docs/pypto-pro-dsl-limitations.md",
          "# Part I\n\n" + entries + "\n# Part II\n\n**1. Casts round.** See entry I-2.\n");
    write("tools/probe.py", "#!/usr/bin/env python3\nprint('data/x')\n");
    write("cannbot-skills/ops/pypto-pro-op-plan/SKILL.md", "Start at the [router](../pypto-pro-op-kb/ROUTER.md).\n");
    git({"init", "--quiet", "--initial-branch=main"});
}

std::string Repository::git(const Strings& arguments) const {
    const Run done = run(
        "git", arguments, path(),
        {"GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=test", "GIT_COMMITTER_NAME=test", "EMAIL=test@example.org"});
    if (done.exit != 0)
        throw std::runtime_error("git: " + done.err);
    return std::string(trim(done.out));
}

std::string Repository::commit(const std::string& subject) const {
    git({"add", "--all"});
    git({"commit", "--quiet", "--message", subject});
    return git({"rev-parse", "HEAD"});
}

} // namespace kshelf::test
