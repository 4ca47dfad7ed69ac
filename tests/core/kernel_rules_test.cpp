#include "core/checks/kernel/kernel_checks.h"
#include "core/ir/operation_table.h"
#include "tests/support/check.h"
#include "tests/support/tiles.h"

#include <set>

using namespace kshelf;
using namespace kshelf::test;

namespace {

/// `tile` and `group` declare 8 by 64 floats in UB unless told otherwise; `sync` orders one pipe after another.
const std::string helpers = R"(
P = pl.PipeType
def kind(space, shape, dtype):
    return pl.TileType(shape=shape, dtype=dtype, target_memory=space)
def tile(addr, space=pl.MemorySpace.Vec, shape=[8, 64], dtype=pl.DT_FP32):
    return pl.make_tile(kind(space, shape, dtype), addr=addr)
def group(addr, ids, space=pl.MemorySpace.Vec, shape=[8, 64], dtype=pl.DT_FP32):
    return pl.make_tile_group(type=kind(space, shape, dtype), addrs=addr, mutex_ids=ids)
def sync(a, b):
    pl.system.sync_src(set_pipe=a, wait_pipe=b, event_id=0)
    pl.system.sync_dst(set_pipe=a, wait_pipe=b, event_id=0)
)";

const QString guarded = "a = group(0, [0]).next()\nb = group(2048, [1]).next()\nc = group(4096, [2]).next()\n";
const QString bare = "a = tile(0)\nb = tile(2048)\n";
const QString load = "pl.load(a, x, [0, 0])\n";
const QString store = "pl.store(y, a, [0, 0])\n";
const QString matrices = R"(left = group(0, [3], pl.MemorySpace.Left, [16, 64]).next()
right = group(0, [4], pl.MemorySpace.Right, [64, 32]).next()
acc = group(0, [5], pl.MemorySpace.Acc, [16, 32]).next()
drained = group(8192, [6], pl.MemorySpace.Vec, [16, 32]).next()
)";

QString indented(const QString& lines) {
    return "    " + lines.trimmed().replace('\n', "\n    ") + '\n';
}
QString vector(const QString& lines) {
    return "with pl.section_vector():\n" + indented(lines);
}
QString cube(const QString& lines) {
    return "with pl.section_cube():\n" + indented(lines);
}
QString loop(const QString& lines) {
    return "for i in pl.range(0, x.shape[0]):\n" + indented(lines);
}
QString when(const QString& condition, const QString& lines) {
    return "if " + condition + ":\n" + indented(lines);
}
QString event(const char* verb, const char* pipe, int id = 0) {
    return QString("pl.system.%1_cross_core(pipe=P.%2, event_id=%3)\n").arg(verb, pipe).arg(id);
}
QString flag(const char* end, const QString& id = "0") {
    return QString("pl.system.sync_%1(set_pipe=P.MTE2, wait_pipe=P.V, event_id=%2)\n").arg(end, id);
}

struct Source {
    QString body;
    QString vectorFunction = {}; ///< The body of `f(t)`, in which `m` is a mask for floats and `r` is loaded from `t`.
    QString options = {};

    std::string text() const {
        const QString function =
            "@pl.vector_function\ndef f(t):\n" +
            indented("m = vf.create_mask(dtype=pl.DT_FP32)\nr = vf.load_align(t, 0)\n" + vectorFunction);
        return tileKernel(body.toStdString(), helpers + function.toStdString(), options.toStdString());
    }
};

Source inVectorFunction(const QString& lines) {
    return {guarded + vector("f(a)"), lines};
}

Outcome outcomeOf(const std::string& rule, const std::string& text, const ir::Target* target = nullptr) {
    const Outcomes outcomes = checkKernels({sampleWith(text).source}, target);
    return *std::ranges::find(outcomes, rule, [](const Outcome& outcome) { return outcome.rule.name; });
}

/// The source with the first finding's fix made.
std::string fixed(const std::string& rule, std::string text) {
    const TextEdit edit = outcomeOf(rule, text).findings.at(0).fix.value().edits.at(0);
    const std::size_t line = LineIndex(text).span(edit.range.begin.line).begin;
    return text.replace(line + edit.range.begin.column - 1, edit.range.end.column - edit.range.begin.column, edit.text);
}

struct Case {
    std::string rule;
    const char* name;
    Source wrong;
    Source right;
};

std::vector<Case> callCases() {
    const auto call = [](const QString& line) { return Source{guarded + line}; };
    const auto product = [](const QString& line) { return Source{matrices + line}; };
    return {
        {"unknown-operation", "operation", call("pl.exq(a, b)"), call("pl.exp(a, b)")},
        {"unknown-operation", "of the back end", call("pl.row_mux(a, b, c)"), call("pl.row_max(a, b, c)")},
        {"unknown-operation", "member", call("pl.cast(a, b, mode=pl.RoundMode.RINT)"),
         call("pl.cast(a, b, mode=pl.RoundMode.CAST_RINT)")},
        {"unknown-operation", "vf", inVectorFunction("s = vf.exq(r, m)"), inVectorFunction("s = vf.exp(r, m)")},
        {"api-version", "newer", call("pl.prod(a, b, c)"), call("pl.sum(a, b, c)")},
        {"api-version", "older", call("pl.load(a, x, [0, 0], is_transpose=True)"),
         call("pl.load(a, x, [0, 0], order=[1, 0])")},
        {"wrong-arguments", "too few", call("pl.add(a, b)"), call("pl.add(a, b, 1.0)")},
        {"wrong-arguments", "too many", call("pl.exp(a, b, c)"), call("pl.exp(a, b)")},
        {"wrong-arguments", "keyword", call("pl.sum(a, b, c, axis=0)"), call("pl.sum(a, b, c, dim=0)")},
        {"wrong-arguments", "twice", call("pl.add(a, b, c, rhs=c)"), call("pl.add(a, b, rhs=c)")},
        {"wrong-arguments", "swapped", call("pl.store(a, y, [0, 0])"), call(store)},
        {"wrong-arguments", "a number for an enum", call("pl.cast(a, b, mode=1)"), call("pl.cast(a, b, mode=None)")},
        {"offset-rank", "offsets", call("pl.load(a, x, [0])"), call(load)},
        {"offset-rank", "of a view", call("pl.load(a, pl.make_tensor(x, [2, 8, 64]), [0, 0])"),
         call("pl.load(a, pl.make_tensor(x, [2, 8, 64]), [0, 0, 0])")},
        {"offset-rank", "order", call("pl.load(a, x, [0, 0], order=[0, 2])"),
         call("pl.load(a, x, [0, 0], order=[1, 0])")},
        {"operand-dtype", "mixed", call("pl.add(a, b, tile(8192, pl.MemorySpace.Vec, [8, 64], pl.DT_FP16))"),
         call("pl.add(a, b, c)")},
        {"operand-dtype", "not taken", call("pl.and_(a, b, c)"), call("pl.mul(a, b, c)")},
        {"operand-dtype", "load", call("pl.load(tile(0, pl.MemorySpace.Vec, [8, 64], pl.DT_FP16), x, [0, 0])"),
         call(load)},
        {"operand-dtype", "store", call("pl.store(y, tile(0, pl.MemorySpace.Vec, [8, 64], pl.DT_FP16), [0, 0])"),
         product("pl.store(pl.make_tensor(y, [16, 32], dtype=pl.DT_FP16), acc, [0, 0])")},
        {"operand-shape", "element-wise", call("pl.add(a, b, tile(8192, pl.MemorySpace.Vec, [4, 64]))"),
         call("pl.add(a, b, c)")},
        {"operand-shape", "dim", call("pl.sum(tile(8192, pl.MemorySpace.Vec, [8, 1]), b, c, dim=1)"),
         call("pl.sum(tile(8192, pl.MemorySpace.Vec, [8, 1]), b, c, dim=0)")},
        {"operand-shape", "window", call("pl.set_validshape(a, [9, 64])"),
         call("pl.set_validshape(a, [8, x.shape[1]])")},
        {"operand-shape", "product", product("pl.matmul(acc, tile(0, pl.MemorySpace.Left, [16, 32]), right)"),
         product("pl.matmul(acc, left, right)")},
        {"operand-space", "product", product("pl.matmul(acc, right, right)"), product("pl.matmul(acc, left, right)")},
        {"operand-space", "route", product("pl.move(left, drained)"), product("pl.move(drained, acc)")},
        {"wrong-section", "vector work", call(cube("pl.exp(a, b)")), call(vector("pl.exp(a, b)"))},
        {"wrong-section", "load", call(cube(load)), call(vector(load))},
        {"nested-vf", "nested", inVectorFunction("s = vf.exp(vf.neg(r, m), m)"),
         inVectorFunction("n = vf.neg(r, m)\ns = vf.exp(n, m)")},
    };
}

std::vector<Case> nameCases() {
    const auto call = [](const QString& line) { return Source{guarded + line}; };
    const auto slot = [](const QString& which) { return Source{"g = group(0, [0, 1])\na = g" + which + "\n" + load}; };
    return {
        {"unknown-operation", "undefined operand", call("pl.exp(a, bb)"), call("pl.exp(a, b)")},
        {"unknown-operation",
         "a name that the compiler may bind",
         call("pl.add(a, b, STEP)"),
         {"from keys import Key\n" + guarded + "pl.add(a, b, STEP)", {}, "tiling_key=Key"}},
        {"unknown-operation", "method of a group", slot(".nxt()"), slot(".next()")},
        {"unknown-operation", "method not called", slot(".current"), slot(".current()")},
        {"wrong-arguments", "keyword of jit", {guarded, {}, "auto_mutx=True"}, {guarded, {}, "auto_mutex=True"}},
        {"wrong-arguments", "addresses and ids", {"group([0, 2048], [0, 1, 2])"}, {"group([0, 2048], [0, [1, 2]])"}},
        {"wrong-arguments",
         "depth",
         {"pl.make_tile_group(type=T, addrs=0, mutex_ids=[0, 1], depth=3)"},
         {"pl.make_tile_group(type=T, addrs=0, mutex_ids=[], depth=3)"}},
        {"wrong-arguments", "slot index", slot("[2]"), slot("[1]")},
    };
}

std::vector<Case> windowCases() {
    const auto narrowed = [](const QString& window, const QString& call, const QString& shape) {
        return Source{guarded + "pl.set_validshape(b, " + window + ")\nv = tile(8192, pl.MemorySpace.Vec, " + shape +
                      ")\n" + call};
    };
    return {
        {"operand-shape", "one column against a window", narrowed("[8, x.shape[1]]", "pl.exp(b, v)", "[8, 1]"),
         narrowed("[8, x.shape[1]]", "pl.exp(b, v)", "[8, 32]")},
        {"operand-shape", "narrowed on the other axis", narrowed("[4, 64]", "pl.exp(b, v)", "[8, 32]"),
         narrowed("[8, 32]", "pl.exp(b, v)", "[8, 32]")},
        {"operand-shape", "too few values for a full tile",
         narrowed("[pl.min(8, x.shape[0]), 64]", "pl.row_max(v, b, c)", "[4, 1]"),
         narrowed("[pl.min(4, x.shape[0]), 64]", "pl.row_max(v, b, c)", "[4, 1]")},
    };
}

std::vector<Case> slotCases() {
    const auto worked = [](int address, const QString& call) {
        return Source{guarded + QString("work = group(%1, [3]).next()\n").arg(address) + load + call + "\n" + store};
    };
    const auto nested = [](int address) {
        return Source{QString("g = group(0, [0, 1, 2])\nh = group(%1, [3])\n").arg(address) +
                      loop("a = g.next()\n" + load + store + loop("a = h.next()\n" + load + store))};
    };
    const QString turned = "g = group(0, [0, 1])\n";
    const QString filled = "a = g.next()\n" + load;
    return {
        {"tile-overlap", "work tile", worked(0, "pl.row_max(b, a, work)"), worked(8192, "pl.row_max(b, a, work)")},
        {"tile-overlap", "work tile that is not used", worked(0, "pl.row_max(b, a, work)"),
         worked(0, "pl.row_sum(b, a, work)")},
        {"tile-overlap", "work tile as operand", worked(8192, "pl.xor(b, a, c, c)"),
         worked(8192, "pl.xor(b, a, c, work)")},
        {"read-before-write",
         "turned twice in a round",
         {turned + loop(filled + "a = g.next()\n" + store)},
         {turned + loop(filled + "a = g.current()\n" + store)}},
        {"read-before-write",
         "the first round is left early",
         {turned + loop(filled + "a = g.previous()\n" + store)},
         {turned + loop(filled + when("i == x.shape[1]", "continue") + "a = g.previous()\n" + store)}},
        {"unguarded-tile", "a late slot of an outer loop", nested(4096), nested(6144)},
    };
}

std::vector<Case> memoryCases() {
    const auto sum = [](int second) {
        return Source{QString("a = group(0, [0]).next()\nb = group(%1, [1]).next()\n").arg(second) + load +
                      "pl.load(b, x, [8, 0])\npl.add(a, a, b)\n" + store};
    };
    const auto scaled = [](int address) {
        return Source{
            matrices +
            QString(
                "pl.matmul_mx(acc, left, right, tile(%1, pl.MemorySpace.ScaleLeft), tile(0, pl.MemorySpace.ScaleRight))")
                .arg(address)};
    };
    const QString sorted = guarded + "d = tile(8192)\n" + load + "pl.load(b, x, [8, 0])\n";
    const QString rotating = "g = group(0, [0, 1])\n";
    return {
        {"tile-overflow", "small, but too high", {"tile(253952)"}, {"tile(253952 - 2048)"}},
        {"tile-overflow",
         "bias",
         {"tile(4096, pl.MemorySpace.Bias, [1, 64])"},
         {"tile(0, pl.MemorySpace.Bias, [1, 64])"}},
        {"tile-overflow", "by arch", {"tile(196608)", "", "arch='a3'"}, {"tile(196608)", "", "arch='Ascend950PR'"}},
        {"tile-overflow",
         "of unknown size",
         {"tile(253952, pl.MemorySpace.Vec, [x.shape[0], 64])"},
         {"tile(0, pl.MemorySpace.Vec, [x.shape[0], 64])"}},
        {"tile-alignment", "UB", {"tile(16)"}, {"tile(32)"}},
        {"tile-alignment", "L0A", {"tile(32, pl.MemorySpace.Left)"}, {"tile(512, pl.MemorySpace.Left)"}},
        {"tile-overlap", "partial", {"tile(0)\ntile(1024)"}, {"tile(0)\ntile(2048)"}},
        {"tile-overlap", "one address, both live", sum(0), sum(2048)},
        {"tile-overlap",
         "a second shape",
         sum(0),
         {"a = tile(0)\nb = tile(0, pl.MemorySpace.Vec, [64, 8])\n" + load + "pl.exp(b, b)\n" + store}},
        {"tile-overlap",
         "reused once dead",
         sum(0),
         {"a = tile(0)\nb = tile(0)\n" + load + store + "pl.load(b, x, [0, 0])\npl.store(y, b, [0, 0])"}},
        {"row-bytes", "row", {"tile(0, pl.MemorySpace.Vec, [8, 60])"}, {"tile(0, pl.MemorySpace.Vec, [3, 8])"}},
        {"row-bytes", "column", {"tile(0, pl.MemorySpace.Vec, [4, 1])"}, {"tile(0, pl.MemorySpace.Vec, [8, 1])"}},
        {"scale-address", "left", scaled(32), scaled(0)},
        {"read-before-write", "no load", {guarded + store}, {guarded + load + store}},
        {"read-before-write",
         "load too late",
         {guarded + loop(store + load)},
         {guarded + loop(when("i > 0", store) + load)}},
        {"read-before-write",
         "the other slot",
         {rotating + "a = g.next()\n" + load + "a = g.next()\n" + store},
         {rotating + "a = g.next()\n" + load + "a = g.current()\n" + store}},
        {"read-before-write",
         "through an alias",
         {bare + "pl.expands(b, 0.0)\n" + store},
         {bare + "pl.expands(tile(0), 0.0)\n" + store}},
        {"read-before-write", "in a vector function", inVectorFunction(""), {guarded + vector(load + "f(a)")}},
        {"unstored-result",
         "no store",
         {guarded + loop(load + "pl.exp(a, a)")},
         {guarded + loop(load + "pl.exp(a, a)\n" + store)}},
        {"unstored-result",
         "the wrong tile",
         {guarded + load + "pl.exp(b, a)\n" + store},
         {guarded + load + "pl.exp(b, a)\npl.store(y, b, [0, 0])"}},
        {"unstored-result",
         "stored next round",
         {guarded + store + "pl.exp(a, b)"},
         {guarded + loop(store + "pl.exp(a, b)")}},
        {"mrgsort2-order", "documented", {sorted + "pl.mrgsort2(a, b, c, d)"}, {sorted + "pl.mrgsort2(c, a, d, b)"}},
        {"never-rotates",
         "current",
         {rotating + loop("a = g.current()\n" + load)},
         {rotating + loop("a = g.next()\n" + load)}},
    };
}

std::vector<Case> orderCases() {
    const QString handed = "sync(P.MTE2, P.MTE3)\n";
    const QString product = "pl.matmul(acc, left, right)\npl.move(drained, acc)\n";
    const QString consume = "pl.exp(drained, drained)\n";
    const QString barrier = "pl.system.sync_all()\n";
    const QString phased = matrices + "pl.matmul(acc, left, right, phase=pl.AccPhase.Final)\n";
    const QString ids = "pl.make_tile_group(type=T, addrs=0, mutex_ids=[0], fwd_ids=[0])";
    const auto whileBelow = [&](int rounds) {
        return Source{bare + QString("j = 0\nwhile j < x.shape[0] and j < %1:\n").arg(rounds) +
                      indented(load + handed + store + "j = j + 1")};
    };
    const auto locked = [](const char* pipe, const QString& line) {
        return QString("pl.system.mutex_lock(pipe=P.%1, mutex_id=3)\n%2pl.system.mutex_unlock(pipe=P.%1, mutex_id=3)\n")
            .arg(pipe, line);
    };
    return {
        {"mutex-range", "mutex", {"group(0, [30 + 2])"}, {"group(0, [31])"}},
        {"mutex-range", "event", {flag("src", "16")}, {flag("src", "15") + flag("src", "x.shape[0]")}},
        {"unguarded-tile", "bare", {bare + load + store}, {guarded + load + store}},
        {"unguarded-tile",
         "auto_mutex off",
         {guarded + load + store, "", "auto_mutex=False"},
         {guarded + load + handed + store, "", "auto_mutex=False"}},
        {"unguarded-tile",
         "a sync of other pipes",
         {bare + load + "sync(P.MTE2, P.V)\n" + store},
         {bare + load + "sync(P.MTE2, P.V)\nsync(P.V, P.MTE3)\n" + store}},
        {"unguarded-tile",
         "a sync too early",
         {bare + handed + load + store},
         {bare + load + "pl.system.bar_all()\n" + store}},
        {"unguarded-tile",
         "the next round",
         {bare + loop(load + handed + store)},
         {bare + loop(load + handed + store + "sync(P.MTE3, P.MTE2)")}},
        {"unguarded-tile",
         "an alias under another id",
         {guarded + "pl.load(group(0, [7]).next(), x, [0, 0])\n" + store},
         {guarded + "pl.load(group(0, [0]).next(), x, [0, 0])\n" + store}},
        {"unguarded-tile",
         "manual mutex",
         {bare + locked("MTE2", load) + store},
         {bare + locked("MTE2", load) + locked("MTE3", store)}},
        {"unguarded-tile",
         "branches",
         {bare + load + when("x.shape[0] > 8", "pl.expands(a, 0.0)")},
         {bare + when("x.shape[0] > 8", load) + when("x.shape[0] <= 8", "pl.expands(a, 0.0)")}},
        {"unguarded-tile", "vector function", {bare + vector(load + "f(a)")}, {guarded + vector(load + "f(a)")}},
        {"unguarded-tile",
         "across cores",
         {matrices + cube(product) + vector(consume)},
         {matrices + cube(product + event("set", "FIX")) + vector(event("wait", "V") + consume)}},
        {"unguarded-tile",
         "a scalar write",
         {bare + "a[0, 0] = 1.0\n" + store},
         {bare + "a[0, 0] = 1.0\nsync(P.S, P.MTE3)\n" + store}},
        {"unguarded-tile", "a move to a bare tile", {matrices + "drained = tile(0)\n" + product}, {matrices + product}},
        {"wait-without-set",
         "in a branch",
         {when("x.shape[0] > 8", flag("dst"))},
         {flag("src") + when("x.shape[0] > 8", flag("dst"))}},
        {"unguarded-tile",
         "a sync in the other branch",
         {bare + load + when("x.shape[0] > 8", handed) + "else:\n" + indented(store)},
         {bare + load + when("x.shape[0] > 8", handed) + store}},
        {"unguarded-tile", "a while of one round", whileBelow(2), whileBelow(1)},
        {"unguarded-tile",
         "in a late round",
         {bare + loop(load + when("i == 6", store) + "pl.system.bar_all()")},
         {bare + loop(load + when("i == 6", handed + store) + "pl.system.bar_all()")}},
        {"keyword-tile", "rhs", {guarded + load + "pl.add(b, b, rhs=a)"}, {guarded + load + "pl.add(b, b, a)"}},
        {"wait-without-set", "another id", {flag("src", "1") + flag("dst")}, {flag("src") + flag("dst")}},
        {"wait-without-set",
         "used up",
         {flag("src") + loop(flag("dst"))},
         {flag("src") + loop(flag("dst") + flag("src")) + flag("dst")}},
        {"wait-without-set",
         "a set that may run",
         {flag("dst") + flag("src")},
         {when("x.shape[0] > 8", flag("src")) + flag("dst")}},
        {"wait-without-set",
         "on its own core",
         {cube("pass") + vector(event("set", "V") + event("wait", "V"))},
         {cube(event("set", "FIX")) + vector(event("wait", "V"))}},
        {"inert-event-ids", "no pipeline", {ids}, {"group(0, [0])"}},
        {"mix-barrier",
         "vector only",
         {vector(barrier)},
         {vector("pl.system.sync_all(core_type=pl.SyncCoreType.AIV_ONLY)")}},
        {"event-across-barrier",
         "across",
         {cube(event("set", "FIX") + barrier) + vector(barrier + event("wait", "V"))},
         {cube(event("set", "FIX") + barrier) + vector(event("wait", "V") + barrier)}},
        {"cube-v-pipe", "set", {cube(event("set", "V"))}, {vector(event("set", "V"))}},
        {"unphased-store",
         "store",
         {phased + "pl.store(y, acc, [0, 0])"},
         {phased + "pl.store(y, acc, [0, 0], phase=pl.STPhase.Final)"}},
        {"phase-then-move", "move", {phased + "pl.move(drained, acc)"}, {matrices + product}},
    };
}

std::vector<Case> registerCases() {
    const QString widen =
        "h = vf.astype(r, m, dtype=pl.DT_FP16)\nw = vf.astype(h, %1, dtype=pl.DT_FP32, layout=pl.CastLayout.ONE)";
    const QString narrow = guarded + "pl.cast(tile(8192, pl.MemorySpace.Vec, [8, 64], pl.DT_FP16), a%1)";
    const QString unaligned = "u = vf.unalign_reg_for_store()\nvf.store_unalign(t, r, u%1)";
    return {
        {"cast-mask-width", "wide mask", inVectorFunction(widen.arg("m")),
         inVectorFunction(widen.arg("vf.create_mask(dtype=pl.DT_FP16)"))},
        {"short-unalign", "no stride", inVectorFunction(unaligned.arg("")), inVectorFunction(unaligned.arg(", 8"))},
        {"cast-ties", "default", {narrow.arg("")}, {narrow.arg(", mode=pl.RoundMode.CAST_ROUND")}},
        {"mask-per-register", "in the loop",
         inVectorFunction("for i in pl.range(0, 8):\n    n = vf.update_mask(500 - i * 64)"),
         inVectorFunction("n = vf.update_mask(52)")},
    };
}

std::vector<Case> allCases() {
    std::vector<Case> cases;
    for (const auto& some :
         {callCases(), nameCases(), windowCases(), slotCases(), memoryCases(), orderCases(), registerCases()})
        cases.insert(cases.end(), some.begin(), some.end());
    return cases;
}

} // namespace

class KernelRulesTest final : public QObject {
    Q_OBJECT

private slots:
    void eachRuleFiresAndKeepsQuiet_data() {
        QTest::addColumn<QString>("rule");
        QTest::addColumn<QString>("wrong");
        QTest::addColumn<QString>("right");
        for (const Case& each : allCases())
            QTest::addRow("%s: %s", each.rule.c_str(), each.name)
                << shown(each.rule) << shown(each.wrong.text()) << shown(each.right.text());
        const QString named = shown(importLine) + "@pl.jit()\ndef k(%1: pl.Ptr[pl.DT_FP16]):\n    pass\n";
        QTest::newRow("cpp-name") << "cpp-name" << named.arg("half") << named.arg("halves");
        const QString sized = shown(importLine) + "@pl.jit()\ndef k(x: pl.Tensor[[pl.%1], pl.DT_FP16]):\n    pass\n";
        QTest::newRow("annotation") << "unknown-operation" << sized.arg("DYNAMC") << sized.arg("DYNAMIC");
    }

    void eachRuleFiresAndKeepsQuiet() {
        QFETCH(QString, rule);
        QFETCH(QString, wrong);
        QFETCH(QString, right);
        const Findings findings = outcomeOf(rule.toStdString(), wrong.toStdString()).findings;
        QVERIFY(!findings.empty());
        QVERIFY(findings.front().end.line >= findings.front().line);
        for (const Finding& finding : outcomeOf(rule.toStdString(), right.toStdString()).findings)
            CHECK_TEXT(finding.message, "");
    }

    void everyRuleHasACase() {
        std::set<std::string> tested{"cpp-name"};
        for (const Case& each : allCases())
            tested.insert(each.rule);
        for (const Rule& rule : kernelRules())
            QVERIFY2(tested.contains(rule.name), rule.name.c_str());
    }

    void aSoundKernelEarnsNothing() {
        const std::string text =
            Source{"g = group(0, [0, 1])\n" + vector(loop("a = g.next()\n" + load + "pl.exp(a, a)\n" + store))}.text();
        for (const Outcome& outcome : checkKernels({sampleWith(text).source}, nullptr)) {
            QVERIFY2(outcome.findings.empty(), outcome.rule.name.c_str());
            CHECK_TEXT(outcome.skipped, "");
        }
    }

    void fixesMendTheSource() {
        const auto mended = [](const char* rule, const QString& line) {
            return fixed(rule, Source{guarded + line}.text());
        };
        CHECK_HAS(mended("unknown-operation", "pl.laod(a, x, [0, 0])"), "pl.load(a, x, [0, 0])");
        CHECK_HAS(mended("unknown-operation", "pl.bar_all()"), "pl.system.bar_all()");
        CHECK_HAS(mended("unknown-operation", "pl.cast(a, b, mode=pl.RoundMode.CAST_RNIT)"),
                  "=pl.RoundMode.CAST_RINT)");
        CHECK_HAS(mended("wrong-arguments", "pl.load(a, x, [0, 0], ordre=[0, 1])"), ", order=[0, 1])");
        CHECK_HAS(mended("cast-ties", "pl.cast(tile(0, pl.MemorySpace.Vec, [8, 64], pl.DT_BF16), a)"),
                  "a, mode=pl.RoundMode.CAST_RINT)");
        CHECK_HAS(mended("mrgsort2-order", load + "pl.mrgsort2(a, a, b, c)"), "pl.mrgsort2(b, a, c, a)");
    }

    void aHelpersLastCallMayGoUnused() {
        const QString body = guarded + "def step():\n    pl.exp(a, a)\n" + load + "step()\n" + store + "step()";
        QVERIFY(outcomeOf("unstored-result", Source{body}.text()).findings.empty());
    }

    void aHazardNamesBothAccesses() {
        const Finding finding = outcomeOf("unguarded-tile", Source{bare + load + store}.text()).findings.at(0);
        QCOMPARE(finding.related.size(), 1U);
        QCOMPARE(finding.related.front().range.begin.line, finding.line - 1);
        CHECK_HAS(finding.message, "pipe MTE2 writes");
        CHECK_HAS(finding.message, "pipe MTE3 reads");
    }

    void severityFollowsTheEvidence() {
        const ir::Target small = ir::parseTarget("[AICoreSpec]\nub_size=1024\n", "small.ini").value();
        QCOMPARE(outcomeOf("tile-overflow", Source{"tile(0)"}.text(), &small).findings.at(0).severity, Severity::Error);
        const Finding newer = outcomeOf("tile-overflow", Source{"tile(253952)"}.text()).findings.at(0);
        QCOMPARE(newer.severity, Severity::Warning);
        CHECK_HAS(newer.message, "262144");
        const QString both = "a = tile(0)\nb = tile(1024)\n" + load;
        const QString other = "pl.load(b, x, [0, 0])\n";
        QCOMPARE(outcomeOf("tile-overlap", Source{both + other + store}.text()).findings.at(0).severity,
                 Severity::Warning);
        QCOMPARE(outcomeOf("tile-overlap", Source{both + store + other}.text()).findings.at(0).severity,
                 Severity::Note);
    }

    void whatIsNotKnownIsSkipped() {
        for (const QString& unknown : {"import elsewhere\n" + bare + "elsewhere.fill(a)\n" + store,
                                       QString("g = group(0, [0, 1])\npl.store(y, g[x.shape[0]], [0, 0])")}) {
            for (const char* rule : {"read-before-write", "unguarded-tile"}) {
                const Outcome outcome = outcomeOf(rule, Source{unknown}.text());
                QVERIFY(outcome.findings.empty());
                CHECK_HAS(outcome.skipped, "not examined");
            }
        }
    }

    void deepLoopsEndInASkip() {
        QString body = load + store;
        for (int depth = 0; depth < 19; ++depth)
            body = loop(body);
        CHECK_HAS(outcomeOf("read-before-write", Source{guarded + body}.text()).skipped, "not examined");
    }

    void theTableIsConsistent() {
        std::set<std::pair<std::string, std::string>> rows;
        for (const ir::OperationInfo& info : ir::operationTable()) {
            QVERIFY2(rows.emplace(info.name, info.when).second && info.description.ends_with('.'), info.name.c_str());
            QVERIFY(info.only.empty() || !ir::versionTitle(info.only).empty());
            for (const ir::ParameterInfo& parameter : info.parameters)
                QVERIFY2(!parameter.sorts.empty() && std::ranges::count(parameter.spaces, ir::Space::Unknown) == 0,
                         info.name.c_str());
            for (const ir::DtypeRule& rule : info.dtypes) {
                QVERIFY2(std::ranges::all_of(rule.dtypes,
                                             [](const std::string& dtype) { return ir::dtypeBits(dtype).has_value(); }),
                         info.name.c_str());
                QVERIFY2(std::ranges::all_of(rule.parameters,
                                             [&](const std::string& name) { return info.parameter(name) != nullptr; }),
                         info.name.c_str());
            }
        }
        QVERIFY(rows.size() > 400);
    }

    void targetsAreFoundByAnyAlias() {
        for (const char* alias : {"a5", "3510", "Ascend950PR", "Ascend950PR_9579"})
            CHECK_TEXT(ir::findTarget(alias)->name, "A5");
        QVERIFY(ir::findTarget("a9") == nullptr);
        const ir::Target given = ir::parseTarget("[AICoreSpec]\nbt_size=1024\nfb0_size=2048\n", "a.ini").value();
        QCOMPARE(given.capacityOf(ir::Space::Bias), 1024);
        QCOMPARE(given.capacityOf(ir::Space::Scaling), 2048);
        QVERIFY(!given.capacityOf(ir::Space::Ub));
    }
};

QTEST_GUILESS_MAIN(KernelRulesTest)
#include "kernel_rules_test.moc"
