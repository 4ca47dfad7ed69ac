#include "core/kernel/anatomy/operation_roles.h"

#include "core/base/json.h"

#include <nlohmann/json.hpp>

#include <map>

namespace kshelf::folding {
namespace {

using Kind = OperationRoles::Kind;
using Table = std::map<std::string, OperationRoles, std::less<>>;

Table loadTable() {
    const Json data = builtInJson("tile-operations.json");
    Table table;
    for (const std::string& letters : keysOf(memberOf(data, "roles"))) {
        for (const std::string& name : stringsOf(memberOf(data, "roles", letters)))
            table[name].letters = letters;
    }
    for (const std::string& name : stringsOf(memberOf(data, "moves")))
        table[name].kind = Kind::Move;
    for (const std::string& name : stringsOf(memberOf(data, "without_data")))
        table[name].kind = Kind::WithoutData;
    for (const std::string& name : stringsOf(memberOf(data, "sync")))
        table["system." + name].kind = table["mutex." + name].kind = Kind::Sync;
    return table;
}

} // namespace

char OperationRoles::of(std::string_view keyword) const {
    if (keyword == "out" || keyword == "container" || keyword.starts_with("dst"))
        return letters == "B" || letters == "R" ? letters[0] : 'W';
    return keyword == "tmp" ? 'S' : 'R';
}

const OperationRoles& rolesOf(std::string_view name, bool withDim) {
    static const Table table = loadTable();
    static const OperationRoles usual;
    static const OperationRoles barrier{.kind = Kind::Sync};
    static const OperationRoles inert{.kind = Kind::WithoutData};
    auto found = withDim ? table.find(std::string(name) + "(dim)") : table.end();
    if (found == table.end())
        found = table.find(name);
    if (found != table.end())
        return found->second;
    return name.starts_with("system.bar_") ? barrier : contains(name, ".") ? inert : usual;
}

Pipe pipeOf(std::string_view name, Space from, Space to) {
    if (name.starts_with("matmul") || name.starts_with("gemv"))
        return Pipe::Matrix;
    if (name == "getval" || name == "setval")
        return Pipe::Scalar;
    if (rolesOf(name, false).kind != Kind::Move)
        return Pipe::Vector;
    if (name.starts_with("load"))
        return Pipe::Mte2;
    if (from == Space::L0C || to == Space::Scaling)
        return Pipe::Fix;
    if (from == Space::L1 && to != Space::Ub && to != Space::Gm)
        return Pipe::Mte1;
    return to == Space::Gm || to == Space::L1 ? Pipe::Mte3 : Pipe::Vector;
}

} // namespace kshelf::folding
