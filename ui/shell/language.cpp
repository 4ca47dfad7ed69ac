#include "ui/shell/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QLocale>
#include <QTranslator>

namespace kshelf::ui {
namespace {

bool systemReadsChinese() {
    for (const QString& name : QLocale::system().uiLanguages()) {
        const QLocale::Language language = QLocale(name).language();
        if (language == QLocale::Chinese || language == QLocale::English)
            return language == QLocale::Chinese;
    }
    return false;
}

} // namespace

void applyLanguage(const QString& choice) {
    QCoreApplication* application = QCoreApplication::instance();
    qDeleteAll(application->findChildren<QTranslator*>(Qt::FindDirectChildrenOnly));
    if (choice != "zh_CN" && (choice == "en" || !systemReadsChinese()))
        return;
    for (const QString& file : {QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_zh_CN.qm",
                                QString(":/translations/zh_CN.qm")}) {
        auto* translator = new QTranslator(application);
        if (translator->load(file))
            QCoreApplication::installTranslator(translator);
    }
}

} // namespace kshelf::ui
