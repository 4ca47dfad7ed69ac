#include "core/base/git.h"

#include "core/base/files.h"
#include "core/base/input_limits.h"
#include "core/base/paths.h"
#include "core/base/phrase.h"
#include "core/base/regex.h"

#include <QCryptographicHash>
#include <QProcess>
#include <QStandardPaths>

#include <algorithm>

namespace kshelf {
namespace {

std::string blobName(std::string_view bytes, std::size_t digits) {
    constexpr std::size_t sha1Digits = 40;
    QCryptographicHash hash(digits == sha1Digits ? QCryptographicHash::Sha1 : QCryptographicHash::Sha256);
    hash.addData(QByteArrayView("blob " + std::to_string(bytes.size()) + '\0'));
    hash.addData(QByteArrayView(bytes));
    return hash.result().toHex().toStdString();
}

bool isBlob(const std::string& diskPath, std::string_view name) {
    const auto bytes = readBytes(diskPath, diskPath);
    return bytes && (blobName(*bytes, name.size()) == name ||
                     blobName(decode(*bytes, diskPath).value_or(DecodedText()).text, name.size()) == name);
}

} // namespace

Result<std::string> Git::ask(const Strings& arguments) const {
    const QString program = QStandardPaths::findExecutable("git");
    if (program.isEmpty())
        return badInput(phrase("git is not installed"));
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    // Inside a hook these name the repository of the commit, relative to another folder.
    for (const char* variable : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"})
        environment.remove(variable);
    environment.insert("GIT_ALLOW_PROTOCOL", "none"); // a partial clone would fetch what it lacks
    QStringList words{"--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false"};
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess git;
    git.setProcessEnvironment(environment);
    git.setWorkingDirectory(QString::fromStdString(m_folder));
    git.setStandardInputFile(QProcess::nullDevice());
    git.start(program, words);
    if (!git.waitForFinished(limits::gitSeconds * 1000)) {
        git.kill();
        git.waitForFinished();
        return badInput(phrase("git did not answer within {} seconds", limits::gitSeconds));
    }
    if (git.exitStatus() != QProcess::NormalExit || git.exitCode() != 0)
        return refusal("git: " + shorten(squeeze(git.readAllStandardError().toStdString()), 160));
    return git.readAllStandardOutput().toStdString();
}

Result<void> Git::availability() const {
    const auto top = ask({"rev-parse", "--show-toplevel"});
    return top ? Result<void>() : Failure(top.error());
}

std::string Git::commitOf(const std::string& name) const {
    // Anything else could be an option, or a search through the history.
    static const Regex plainName(R"(^(?!.*\.\.)\w[\w./+#-]*\z)");
    if (!plainName.finds(name))
        return {};
    for (const std::string& candidate : {name, "refs/remotes/origin/" + name}) {
        if (const auto commit = ask({"rev-parse", "--verify", "--quiet", "--end-of-options", candidate + "^{commit}"}))
            return std::string(trim(*commit));
    }
    return {};
}

bool Git::holds(const std::string& commit, const std::string& path) const {
    return ask({"rev-parse", "--verify", "--quiet", "--end-of-options", commit + ":./" + path}).has_value();
}

Result<std::vector<Git::Revision>> Git::revisionsOf(const std::string& path, int most) const {
    const auto log = ask({"log", "--follow", "--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-relative",
                          "--diff-merges=first-parent", "--name-only", "-z", "--format=%x00%x00%H %cs %s",
                          "--max-count=" + std::to_string(most), "--", path});
    if (!log)
        return Failure(log.error());
    static const Regex entry(R"(\x00\x00([0-9a-f]{40,64}) (\S+) ([^\x00]*)\x00\n?([^\x00]+))");
    std::vector<Revision> revisions;
    for (const Strings& match : entry.all(*log))
        revisions.push_back({match[1], match[2], match[3], match[4]});
    return revisions;
}

Result<std::string> Git::bytesAt(const Revision& revision) const {
    const std::string object = revision.commit + ':' + revision.path;
    const auto size = ask({"cat-file", "-s", object});
    if (size && std::strtoull(size->c_str(), nullptr, 10) > limits::fileMebibytes << 20U)
        return badInput(phrase("is larger than the limit of {} MiB", limits::fileMebibytes), revision.path);
    return size ? ask({"cat-file", "blob", object}) : size;
}

// `git status` would run the filters that a repository configures.
bool Git::matches(const std::string& commit, const Strings& paths) const {
    const auto tree = ask({"ls-tree", "-r", "-z", "--end-of-options", commit});
    if (!tree)
        return false;
    std::map<std::string_view, std::string_view> entries; // path, then "mode type name"
    for (const std::string_view entry : split(*tree, '\0')) {
        if (const auto tab = entry.find('\t'); tab != std::string_view::npos)
            entries.emplace(entry.substr(tab + 1), entry.substr(0, tab));
    }
    return entries.size() == paths.size() && std::ranges::all_of(paths, [&](const std::string& path) {
               const auto entry = entries.find(path);
               return entry != entries.end() &&
                      (entry->second.starts_with("120000") ||
                       isBlob(joinPath(m_folder, path), entry->second.substr(entry->second.rfind(' ') + 1)));
           });
}

} // namespace kshelf
