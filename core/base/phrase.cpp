#include "core/base/phrase.h"

#include <QCoreApplication>

namespace kshelf {

std::string formatPhrase(const char* english, fmt::format_args arguments) {
    return fmt::vformat(QCoreApplication::translate("", english).toStdString(), arguments);
}

} // namespace kshelf
