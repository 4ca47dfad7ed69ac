#include "tests/support/shelf.h"

#include "core/base/files.h"
#include "core/base/paths.h"
#include "core/kb/locate.h"

#include <QStringEncoder>

#include <boost/algorithm/string/join.hpp>

#include <filesystem>
#include <fstream>

namespace kshelf::test {

std::string Shelf::path(const std::string& relative) const {
    return joinPath(realPath(m_folder.path().toStdString()), relative);
}

void Shelf::write(const std::string& relative, std::string_view bytes) const {
    std::filesystem::create_directories(fs::path(path(relative)).parent_path().string());
    std::ofstream(path(relative), std::ios::binary) << bytes;
}

std::string Shelf::read(const std::string& relative) const {
    return readBytes(path(relative), relative).value_or("<unreadable>");
}

void Shelf::remove(const std::string& relative) const {
    std::filesystem::remove_all(path(relative));
}

void Shelf::edit(const std::string& relative, std::string_view from, std::string_view to) const {
    std::string text = read(relative);
    write(relative, text.replace(text.find(from), from.size(), to));
}

void Shelf::append(const std::string& relative, std::string_view bytes) const {
    write(relative, read(relative).append(bytes));
}

void Shelf::copyDemo(const std::string& folder) const {
    for (const std::string& file : filesBelow(demoFolder).paths)
        write(joinPath(folder, file), resourceText("demo-kb/" + file));
    edit(joinPath(folder, "topology-map.json"), R"("kernel_shelf_demo": true)", R"("kernel_shelf_demo": false)");
}

Catalogue Shelf::catalogue(const std::string& folder) const {
    return analysed(catalogueOf(std::make_shared<const Snapshot>(path(folder))));
}

Strings messagesOf(const Findings& findings) {
    Strings messages;
    for (const Finding& finding : findings)
        messages.push_back(placeOf(finding.path, finding.line) + ": " + finding.message);
    return messages;
}

std::string encoded(std::string_view text, const char* encoding) {
    const bool marked = std::string_view(encoding) == "UTF-16";
    QStringEncoder encoder(encoding, marked ? QStringEncoder::Flag::WriteBom : QStringEncoder::Flag::Default);
    return QByteArray(encoder.encode(QString::fromUtf8(text))).toStdString();
}

std::string withLineEnds(std::string_view text, std::string_view lineEnd) {
    const auto lines = split(text, '\n');
    return boost::join(Strings(lines.begin(), lines.end()), lineEnd);
}

} // namespace kshelf::test
