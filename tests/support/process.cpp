#include "tests/support/process.h"

#include <QProcess>

#include <nlohmann/json.hpp>

namespace kshelf::test {

Json Run::json() const {
    return parseJson(out, "output").value_or(Json());
}

Run run(const std::string& program, const Strings& arguments, const std::string& folder, const Strings& variables,
        std::string_view input) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("KSHELF_KB");
    for (const std::string& variable : variables) {
        const QString setting = QString::fromStdString(variable);
        environment.insert(setting.section('=', 0, 0), setting.section('=', 1));
    }
    QStringList words;
    for (const std::string& argument : arguments)
        words << QString::fromStdString(argument);
    QProcess process;
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start(QString::fromStdString(program), words);
    process.write(input.data(), static_cast<qint64>(input.size()));
    process.closeWriteChannel();
    const bool finished = process.waitForFinished(120'000) && process.exitStatus() == QProcess::NormalExit;
    return {finished ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Run obeyingPermissions(Strings command, const std::string& folder) {
    const std::string without = "--bounding-set=-dac_override,-dac_read_search";
    const bool drops = run("setpriv", {without, "true"}, folder).exit == 0;
    if (drops)
        command.insert(command.begin(), without);
    return run(drops ? "setpriv" : "env", command, folder);
}

} // namespace kshelf::test
