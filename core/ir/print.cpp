#include "core/ir/print.h"

#include <fmt/ranges.h>

#include <set>

namespace kshelf::ir {
namespace {

using Texts = std::vector<std::string>;

std::string listed(const Texts& texts) {
    return fmt::to_string(fmt::join(texts, ", "));
}

std::string typeOf(const Parameter& parameter) {
    Texts sizes;
    for (const Dimension& dimension : parameter.shape) {
        const bool isFixed = dimension.kind == Dimension::Kind::Fixed;
        sizes.push_back(isFixed                                   ? std::to_string(dimension.size)
                        : dimension.kind == Dimension::Kind::Rest ? "..."
                                                                  : "?");
    }
    std::string dtype = parameter.dtype.empty() ? "?" : parameter.dtype;
    switch (parameter.kind) {
    case Parameter::Kind::Tensor:
        return fmt::format("{}[{}]", dtype, listed(sizes));
    case Parameter::Kind::Pointer:
        return dtype + '*';
    case Parameter::Kind::Tiling:
        return "tiling";
    default:
        return dtype;
    }
}

class Printer final {
public:
    explicit Printer(const Function& function) : m_function(function) {}

    std::string run() {
        // Once to learn which results are used.
        printBlock(m_function.body, 1);
        m_text.clear();
        Texts parameters;
        for (const Parameter& parameter : m_function.parameters)
            parameters.push_back(parameter.name + ": " + typeOf(parameter));
        line(0, fmt::format("kernel {}({}):", m_function.name, listed(parameters)));
        printBlock(m_function.body, 1);
        for (const Gap& gap : m_function.gaps)
            line(0, fmt::format("unknown at line {}: {}", m_function.lineOf(gap.span), gap.reason));
        return m_text;
    }

    std::string text(Value value) {
        Texts items;
        for (const Value item : value->is(Kind::Unknown) ? std::span<const Value>() : value->items)
            items.push_back(text(item));
        const auto number = static_cast<std::size_t>(value->integer);
        switch (value->kind) {
        case Kind::None:
            return "None";
        case Kind::Boolean:
            return value->integer != 0 ? "True" : "False";
        case Kind::Integer:
            return std::to_string(value->integer);
        case Kind::Real:
            return fmt::format("{:#}", value->real);
        case Kind::Text:
            return fmt::format("{:?}", value->text);
        case Kind::Name:
        case Kind::Setting:
            return std::string(value->text);
        case Kind::List:
            return '[' + listed(items) + ']';
        case Kind::Record:
            for (std::size_t index = 0; index < items.size(); ++index)
                items[index] = fmt::format("{}={}", value->names[index], items[index]);
            return fmt::format("{}({})", value->text, listed(items));
        case Kind::Parameter:
            return m_function.parameters[number].name;
        case Kind::Extent:
            return fmt::format("{}.shape[{}]", items[0], number);
        case Kind::OnCube:
            return "on_cube";
        case Kind::Variable:
            return variable(number);
        case Kind::Result:
            m_used.insert(number);
            return fmt::format("%{}", number);
        case Kind::Operator:
            return value->op < Operator::Min ? fmt::format("({} {} {})", items[0], spelling(value->op), items[1])
                                             : fmt::format("{}({})", spelling(value->op), listed(items));
        case Kind::Choice:
            return fmt::format("choose({})", listed(items));
        case Kind::Attribute:
            return fmt::format("{}.{}", items[0], value->text);
        case Kind::Item:
            return fmt::format("{}[{}]", items[0], items[1]);
        case Kind::Slice:
            return fmt::to_string(fmt::join(items, ":"));
        case Kind::Group:
        case Kind::Slot:
            return m_function.tiles[number].isGroup && !items.empty()
                       ? fmt::format("{}[{}]", m_function.tiles[number].name, items[0])
                       : m_function.tiles[number].name;
        default:
            return "?";
        }
    }

private:
    std::string variable(std::size_t number) const {
        return fmt::format("{}.{}", m_function.variables[number].name, number);
    }

    std::string callText(std::string_view name, const std::vector<Argument>& arguments) {
        Texts texts;
        for (const Argument& argument : arguments)
            texts.push_back(
                fmt::format("{}{}{}", argument.keyword, argument.keyword.empty() ? "" : "=", text(argument.value)));
        return fmt::format("{}({})", name, listed(texts));
    }

    void line(int depth, const std::string& content) {
        m_text.append(static_cast<std::size_t>(depth) * 2, ' ').append(content) += '\n';
    }

    void printOperation(std::size_t index, int depth) {
        const Operation& operation = m_function.operations[index];
        // A type shows where it is used.
        if (operation.name == "TileType")
            return;
        const auto tile = std::ranges::find(m_function.tiles, index, &Tile::declaration);
        const std::string result = tile != m_function.tiles.end() ? tile->name + " = "
                                   : m_used.contains(index)       ? fmt::format("%{} = ", index)
                                                                  : "";
        line(depth, result + callText(operation.name, operation.arguments) +
                        (operation.pipe ? std::string(" on ") + pipeName(*operation.pipe) : ""));
    }

    std::string headOf(const Statement& statement) {
        Texts names;
        Texts values;
        switch (statement.kind) {
        case Statement::Kind::Assign:
            for (const Assignment& assignment : statement.assignments) {
                names.push_back(variable(assignment.variable));
                values.push_back(text(assignment.value));
            }
            return listed(names) + " = " + listed(values);
        case Statement::Kind::If:
            return "if " + text(statement.condition) + ':';
        case Statement::Kind::For:
            for (const Value bound : m_function.variables[statement.index].sources)
                values.push_back(text(bound));
            return fmt::format("for {} in range({}):", variable(statement.index), listed(values));
        case Statement::Kind::While:
            return "loop:";
        case Statement::Kind::Section:
            return fmt::format("section {}:", sectionName(statement.section));
        case Statement::Kind::Call: {
            constexpr std::array kinds{"helper", "vector function", "simt function", "stage"};
            const Call& call = m_function.calls[statement.index];
            return fmt::format("{} {}:", kinds.at(static_cast<std::size_t>(call.kind)),
                               call.kind == Call::Kind::Helper ? std::string(call.name)
                                                               : callText(call.name, call.arguments));
        }
        case Statement::Kind::Break:
            return "break";
        case Statement::Kind::Continue:
            return "continue";
        case Statement::Kind::Return:
            return "return";
        default:
            return "raise";
        }
    }

    void printBlock(const Block& block, int depth) {
        for (const Statement& statement : block) {
            if (statement.kind == Statement::Kind::Operation)
                printOperation(statement.index, depth);
            else
                line(depth, headOf(statement));
            printBlock(statement.body, depth + 1);
            if (!statement.orElse.empty())
                line(depth, "else:");
            printBlock(statement.orElse, depth + 1);
        }
    }

    const Function& m_function;
    std::set<std::size_t> m_used;
    std::string m_text;
};

} // namespace

std::string print(const Function& function) {
    return Printer(function).run();
}

std::string print(const Function& function, Value value) {
    return Printer(function).text(value);
}

} // namespace kshelf::ir
