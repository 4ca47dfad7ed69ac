#include "ui/inspect/dataflow/graphviz.h"

#include "core/base/json.h"
#include "ui/widgets/say.h"

#include <QDeadlineTimer>
#include <QProcess>
#include <QStandardPaths>

#include <nlohmann/json.hpp>

#include <cmath>

namespace kshelf::ui {
namespace {

constexpr qreal pointsPerInch = 72;

/// The boxes and frames that lie directly in a frame, or in none.
std::string dotContentOf(const Sketch& sketch, std::optional<std::size_t> frame) {
    std::string text;
    for (std::size_t at = 0; at < sketch.boxes.size(); ++at) {
        if (const Sketch::Item& box = sketch.boxes[at]; box.frame == frame)
            text += fmt::format("b{} [width={:.3f} height={:.3f}]\n", at, box.size.width() / pointsPerInch,
                                box.size.height() / pointsPerInch);
    }
    for (std::size_t at = 0; at < sketch.frames.size(); ++at) {
        // An empty table keeps room for the title.
        if (const Sketch::Item& inner = sketch.frames[at]; inner.frame == frame)
            text += fmt::format("subgraph cluster{} {{\nlabeljust=l margin=10 label=<<table border=\"0\" "
                                "fixedsize=\"true\" width=\"{}\" height=\"{}\"><tr><td></td></tr></table>>\n{}}}\n",
                                at, qRound(inner.size.width()), qRound(inner.size.height()), dotContentOf(sketch, at));
    }
    return text;
}

Result<QByteArray> runDot(const std::string& source, const Progress& progress) {
    constexpr int mostSeconds = 30;
    const QString program = QStandardPaths::findExecutable("dot");
    if (program.isEmpty())
        return refusal(phrase("Graphviz lays the diagram out, and its program `dot` was not found. Install the package "
                              "`graphviz`."));
    QProcess dot;
    dot.start(program, {"-Tjson0"});
    dot.write(QByteArray::fromStdString(source));
    dot.closeWriteChannel();
    const QDeadlineTimer deadline(std::chrono::seconds{mostSeconds});
    while (dot.state() != QProcess::NotRunning && !dot.waitForFinished(50)) {
        if (progress.cancelled || deadline.hasExpired()) {
            dot.kill();
            dot.waitForFinished();
            return refusal(phrase("Graphviz did not lay the diagram out in {} seconds.", mostSeconds));
        }
    }
    if (dot.error() == QProcess::FailedToStart || dot.exitStatus() != QProcess::NormalExit)
        return refusal(phrase("Graphviz failed: {}", dot.errorString()));
    QByteArray answer = dot.readAllStandardOutput();
    if (answer.isEmpty())
        return refusal(phrase("Graphviz failed: {}", QString::fromUtf8(dot.readAllStandardError()).trimmed()));
    return answer;
}

/// From "x,y", or from numbers `at` and `at + 1` of a longer list. Graphviz counts upwards.
QPointF dotPoint(const QString& numbers, qreal height, int at = 0) {
    return {numbers.section(',', at, at).toDouble(), height - numbers.section(',', at + 1, at + 1).toDouble()};
}

void addArrowHead(QPainterPath& heads, QPointF base, QPointF tip) {
    constexpr qreal halfWidth = 4;
    const QLineF normal = QLineF(base, tip).normalVector();
    if (normal.length() <= 0)
        return;
    const QPointF side = QPointF(normal.dx(), normal.dy()) * halfWidth / normal.length();
    heads.addPolygon(QPolygonF{tip, base + side, base - side, tip});
}

/// From the points of a Bézier spline, after "s,x,y" and "e,x,y" for the tips at its start and end.
Placement::Route dotRoute(const QString& spline, qreal height) {
    QList<QPointF> points;
    QStringList tips;
    for (const QString& word : spline.split(' ', Qt::SkipEmptyParts)) {
        if (word.front().isLetter())
            tips << word;
        else
            points << dotPoint(word, height);
    }
    if (points.isEmpty())
        return {};
    Placement::Route route{QPainterPath(points.first())};
    for (qsizetype at = 1; at + 2 < points.size(); at += 3)
        route.path.cubicTo(points[at], points[at + 1], points[at + 2]);
    for (const QString& tip : tips)
        addArrowHead(route.heads, tip.front() == 's' ? points.first() : points.last(), dotPoint(tip, height, 1));
    return route;
}

Result<Placement> readPlacement(const Sketch& sketch, const QByteArray& answer) {
    const Json graph = parseJson(answer.toStdString(), {}).value_or(Json());
    if (!graph.contains("bb"))
        return refusal(phrase("Graphviz failed: {}", phrase("its answer cannot be read")));
    const QPointF corner = dotPoint(qs(stringOf(graph, "bb")), 0, 2);
    const qreal height = -corner.y();
    std::map<std::string, const Json*> named;
    for (const auto& [list, key] : {std::pair("objects", "name"), std::pair("edges", "id")}) {
        for (const Json& item : itemsOf(memberOf(graph, list)))
            named[stringOf(item, key)] = &item;
    }
    const auto field = [&](const char* prefix, std::size_t number, const char* name) {
        const auto found = named.find(prefix + std::to_string(number));
        return found != named.end() ? qs(stringOf(*found->second, name)) : QString();
    };
    Placement placement{.size = {corner.x(), height}};
    for (std::size_t at = 0; at < sketch.boxes.size(); ++at) {
        QRectF box({}, sketch.boxes[at].size);
        box.moveCenter(dotPoint(field("b", at, "pos"), height));
        placement.boxes.emplace_back(box.topLeft().toPoint(), box.size());
    }
    for (std::size_t at = 0; at < sketch.frames.size(); ++at) {
        const QString bounds = field("cluster", at, "bb");
        placement.frames.push_back(
            QRectF(dotPoint(bounds, height).toPoint(), dotPoint(bounds, height, 2).toPoint()).normalized());
    }
    for (std::size_t at = 0; at < sketch.links.size(); ++at)
        placement.routes.push_back(dotRoute(field("l", at, "pos"), height));
    return placement;
}

} // namespace

std::string dotSourceOf(const Sketch& sketch) {
    std::string text = "digraph {\nnewrank=true nodesep=0.2 ranksep=0.3\n"
                       "node [shape=box fixedsize=true label=\"\"]\nedge [arrowsize=0.7]\n" +
                       dotContentOf(sketch, std::nullopt);
    for (std::size_t at = 0; at < sketch.links.size(); ++at) {
        const Sketch::Link& link = sketch.links[at];
        constexpr std::array directions{"none", "forward", "back", "both"};
        text += fmt::format("b{} -> b{} [id=l{} dir={} weight={}{}]\n", link.upper, link.lower, at,
                            directions.at((link.pointsDown ? 1 : 0) + (link.pointsUp ? 2 : 0)), link.weight,
                            link.isHidden ? " style=invis" : "");
    }
    return text + "}\n";
}

Result<Placement> place(const Sketch& sketch, const Progress& progress) {
    return runDot(dotSourceOf(sketch), progress).and_then([&](const QByteArray& answer) {
        return readPlacement(sketch, answer);
    });
}

} // namespace kshelf::ui
