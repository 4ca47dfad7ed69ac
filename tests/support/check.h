#pragma once

#include "core/base/text.h"

#include <QtTest/qtest.h>

#include <boost/algorithm/string/join.hpp>
#include <fmt/format.h>

namespace kshelf::test {

inline QString shown(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

inline QString shown(const char* text) {
    return text;
}

inline QString shown(const QString& text) {
    return text;
}

inline QString shown(const Strings& list) {
    return shown(boost::join(list, " | "));
}

} // namespace kshelf::test

/// Texts of any kind; a list of them reads "a | b".
#define CHECK_TEXT(actual, expected) QCOMPARE(kshelf::test::shown(actual), kshelf::test::shown(expected))
#define CHECK_HAS(whole, part)                                                                                         \
    QVERIFY2(kshelf::test::shown(whole).contains(kshelf::test::shown(part)),                                           \
             qPrintable(kshelf::test::shown(part) + " is not in:\n" + kshelf::test::shown(whole)))
#define CHECK_LACKS(whole, part)                                                                                       \
    QVERIFY2(!kshelf::test::shown(whole).contains(kshelf::test::shown(part)),                                          \
             qPrintable(kshelf::test::shown(part) + " is in:\n" + kshelf::test::shown(whole)))
/// A Result that must hold a value.
#define CHECK_OK(result) QVERIFY2((result).has_value(), (result).has_value() ? "" : (result).error().message().c_str())
