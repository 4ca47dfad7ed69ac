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

Strings fieldsOf(std::string_view output, char separator) {
    Strings fields;
    for (const std::string_view field : split(output, separator)) {
        if (!field.empty())
            fields.emplace_back(field);
    }
    return fields;
}

} // namespace

Result<std::string> Git::ask(const Strings& arguments, std::string_view input) const {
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
    git.start(program, words);
    if (!git.waitForStarted())
        return badInput(phrase("git failed: {}", git.errorString().toStdString()));
    git.write(input.data(), static_cast<qint64>(input.size()));
    git.closeWriteChannel();
    if (git.state() != QProcess::NotRunning && !git.waitForFinished(limits::gitSeconds * 1000)) {
        git.kill();
        git.waitForFinished();
        return badInput(phrase("git did not answer within {} seconds", limits::gitSeconds));
    }
    const std::string complaint = shorten(squeeze(git.readAllStandardError().toStdString()), 500);
    if (git.exitStatus() != QProcess::NormalExit || git.exitCode() > (complaint.empty() ? 1 : 0))
        return badInput(phrase("git failed: {}", complaint.empty() ? phrase("it gave no reason") : complaint));
    return git.readAllStandardOutput().toStdString();
}

Result<std::string> Git::askLine(const Strings& arguments) const {
    return ask(arguments).map([](const std::string& output) { return output.substr(0, output.rfind('\n')); });
}

bool Git::hasRepository() const {
    for (fs::path folder = m_folder; folder.is_absolute(); folder = folder.parent_path()) {
        if (pathExists((folder / ".git").string()))
            return true;
        if (!folder.has_relative_path())
            break;
    }
    return false;
}

Result<std::string> Git::head() const {
    return askLine({"rev-parse", "--verify", "--quiet", "HEAD"});
}

Result<std::string> Git::commitOf(const std::string& revision) const {
    Result<std::string> commit;
    for (const std::string& candidate : {revision, "refs/remotes/origin/" + revision}) {
        commit = askLine({"rev-parse", "--verify", "--quiet", "--end-of-options", candidate + "^{commit}"});
        if (!commit)
            break;
        // A range, or a `^` in front, prints something that is no single commit.
        if (!commit->empty() && commit->find_first_not_of("0123456789abcdef") == std::string::npos)
            break;
        commit->clear();
    }
    return commit;
}

Result<std::string> Git::mergeBase(const std::string& first, const std::string& second) const {
    return askLine({"merge-base", "--end-of-options", first, second});
}

Result<bool> Git::isShallow() const {
    return askLine({"rev-parse", "--is-shallow-repository"}).map([](const std::string& word) {
        return word == "true";
    });
}

Result<Strings> Git::refs() const {
    return ask({"for-each-ref", "--sort=-creatordate", "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)",
                "refs/heads", "refs/remotes", "refs/tags"})
        .map([](const std::string& output) { return fieldsOf(output, '\n'); });
}

Result<std::string> Git::prefix() const {
    return askLine({"rev-parse", "--show-prefix"});
}

Result<std::string> Git::gitFolder() const {
    return askLine({"rev-parse", "--absolute-git-dir"});
}

Result<bool> Git::holds(const std::string& commit, const std::string& path) const {
    return askLine({"rev-parse", "--verify", "--quiet", "--end-of-options", commit + ":./" + path})
        .map([](const std::string& object) { return !object.empty(); });
}

Result<Strings> Git::ignored(const Strings& paths) const {
    Strings arguments{"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"};
    arguments.insert(arguments.end(), paths.begin(), paths.end());
    return ask(arguments).map([](const std::string& output) { return fieldsOf(output, '\0'); });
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
Result<bool> Git::matches(const std::string& commit, const Strings& paths) const {
    const auto folder = prefix();
    const auto entries = folder ? tree(commit) : Failure(folder.error());
    if (!entries)
        return Failure(entries.error());
    std::size_t count = 0;
    for (const Entry& entry : *entries) {
        if (!entry.path.starts_with(*folder) || entry.kind == Entry::Kind::Submodule)
            continue;
        const std::string path = entry.path.substr(folder->size());
        count += std::ranges::binary_search(paths, path) ? 1 : 0;
        if (entry.kind == Entry::Kind::File ? !isBlob(joinPath(m_folder, path), entry.object)
                                            : !pathExists(joinPath(m_folder, path)))
            return false;
    }
    return count == paths.size();
}

Result<std::vector<Git::Entry>> Git::tree(const std::string& commit) const {
    const auto listing = ask({"ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit});
    if (!listing)
        return Failure(listing.error());
    std::vector<Entry> entries;
    for (const std::string& line : fieldsOf(*listing, '\0')) { // "mode type object\tpath"
        const auto tab = line.find('\t');
        const auto object = line.rfind(' ', tab) + 1;
        entries.push_back({line.starts_with("120000")   ? Entry::Kind::Link
                           : line.starts_with("160000") ? Entry::Kind::Submodule
                                                        : Entry::Kind::File,
                           line.substr(object, tab - object), line.substr(tab + 1)});
    }
    return entries;
}

Result<std::vector<std::optional<std::string>>> Git::contents(const Strings& objects) const {
    std::string wanted;
    for (const std::string& object : objects)
        wanted += object + '\n';
    const auto listing = ask({"cat-file", "--batch-check=%(objectsize)"}, wanted);
    if (!listing)
        return Failure(listing.error());
    const auto lines = splitLines(*listing);
    std::vector<std::optional<std::string>> contents(objects.size());
    wanted.clear();
    for (std::size_t i = 0; i < objects.size(); ++i) {
        if (i >= lines.size() || lines[i].ends_with("missing"))
            return badInput(phrase("the object {} is not in this clone", objects[i]));
        if (const auto size = std::strtoull(lines[i].data(), nullptr, 10); size <= limits::fileMebibytes << 20U) {
            contents[i].emplace(size, '\0');
            wanted += objects[i] + '\n';
        }
    }
    const auto output = ask({"cat-file", "--batch=%(objectsize)"}, wanted);
    if (!output)
        return Failure(output.error());
    std::size_t at = 0;
    for (std::optional<std::string>& content : contents) { // a line with the size, the bytes, and a line end
        if (!content)
            continue;
        at = output->find('\n', at) + 1;
        at += output->copy(content->data(), content->size(), at) + 1;
    }
    return contents;
}

Result<std::map<std::string, std::string>> Git::renames(const std::string& before, const std::string& after) const {
    const auto listing = ask({"diff", "--no-index", "--no-ext-diff", "--no-textconv", "--find-renames", "-l0",
                              "--diff-filter=R", "--name-status", "-z", "--", before, after});
    if (!listing)
        return Failure(listing.error());
    const Strings fields = fieldsOf(*listing, '\0'); // the likeness, and the two paths
    std::map<std::string, std::string> pairs;
    for (std::size_t at = 0; at + 2 < fields.size(); at += 3)
        pairs[fields[at + 1].substr(before.size() + 1)] = fields[at + 2].substr(after.size() + 1);
    return pairs;
}

} // namespace kshelf
