#include "core/python/words.h"

#include "core/base/text.h"

#include <QChar>

#include <unordered_set>

namespace kshelf::python {
namespace {

std::unordered_set<std::string_view> setOf(std::string_view words) {
    const auto parts = split(trim(words), ' ');
    return {parts.begin(), parts.end()};
}

} // namespace

bool isKeyword(std::string_view word) {
    static const auto keywords = setOf(
        "False None True and as assert async await break class continue def del elif else except finally for from "
        "global if import in is lambda nonlocal not or pass raise return try while with yield ");
    return keywords.contains(word);
}

bool isBuiltin(std::string_view word) {
    static const auto builtins = setOf(
        "ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError "
        "BrokenPipeError BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError "
        "ConnectionRefusedError ConnectionResetError DeprecationWarning EOFError Ellipsis EncodingWarning "
        "EnvironmentError Exception ExceptionGroup FileExistsError FileNotFoundError FloatingPointError "
        "FutureWarning GeneratorExit IOError ImportError ImportWarning IndentationError IndexError InterruptedError "
        "IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError ModuleNotFoundError NameError "
        "NotADirectoryError NotImplemented NotImplementedError OSError OverflowError PendingDeprecationWarning "
        "PermissionError ProcessLookupError RecursionError ReferenceError ResourceWarning RuntimeError "
        "RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError SystemExit TabError "
        "TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError "
        "UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning ZeroDivisionError __build_class__ "
        "__debug__ __doc__ __import__ __loader__ __name__ __package__ __spec__ abs aiter all anext any ascii bin "
        "bool breakpoint bytearray bytes callable chr classmethod compile complex delattr dict dir divmod enumerate "
        "eval exec exit filter float format frozenset getattr globals hasattr hash help hex id input int isinstance "
        "issubclass iter len list locals map max memoryview min next object oct open ord pow print property quit "
        "range repr reversed round set setattr slice sorted staticmethod str sum super tuple type vars zip __file__ "
        "__builtins__ __class__ __module__ __qualname__ __annotations__ ");
    return builtins.contains(word);
}

bool isStandardModule(std::string_view word) {
    static const auto modules = setOf(
        "abc argparse array ast base64 binascii bisect builtins cmath codecs collections concurrent configparser "
        "contextlib contextvars copy csv ctypes dataclasses datetime decimal enum fractions functools gc glob "
        "hashlib heapq importlib inspect io itertools json logging math multiprocessing numbers operator os pathlib "
        "pickle platform pprint queue random re shutil statistics string struct subprocess sys tempfile textwrap "
        "threading time tomllib traceback types typing unittest uuid warnings weakref zlib __future__ ");
    return modules.contains(word);
}

bool isIdentifier(std::string_view word) {
    for (std::size_t offset = 0; offset < word.size();) {
        const bool first = offset == 0;
        const char32_t character = nextCharacter(word, offset);
        const auto category = QChar::category(character);
        const bool starts = character == '_' || QChar::isLetter(character) || category == QChar::Number_Letter;
        const bool continues = category == QChar::Number_DecimalDigit || category == QChar::Mark_NonSpacing ||
                               category == QChar::Mark_SpacingCombining;
        if (!starts && (first || !continues))
            return false;
    }
    return !word.empty() && !isKeyword(word) && word != "__debug__";
}

} // namespace kshelf::python
