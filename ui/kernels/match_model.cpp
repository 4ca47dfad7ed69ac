#include "ui/kernels/match_model.h"

#include "core/base/paths.h"
#include "core/kernel/languages.h"
#include "core/select/sample_ref.h"
#include "ui/widgets/prose_text.h"
#include "ui/widgets/say.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>

namespace kshelf::ui {
namespace {

/// A kernel's row has the number of its sample's row as its id, counted from 1.
bool isKernelRow(const QModelIndex& index) {
    return index.internalId() != 0;
}

std::string dtypeTextOf(const Sample& sample) {
    return boost::join(sample.dtypes,
                       sample.row != nullptr && boost::contains(sample.row->dtypeText, "→") ? "→" : ", ");
}

/// Where a sample comes from, as far as that sets it apart from the others.
Strings originsOf(const Sample& sample) {
    Strings parts;
    const bool plainFolder = sample.snapshot && !sample.snapshot->isKnowledgeBase();
    for (const std::string& dialect : sample.dialects()) {
        if (plainFolder || dialect != "pypto")
            parts.push_back(dialectTitle(dialect));
    }
    if (plainFolder && boost::contains(sample.path(), "/"))
        parts.push_back(fs::path(fs::path(sample.path()).parent_path().string()).filename().string());
    return parts;
}

/// `kernel` is null for the whole sample.
Strings topologyLabelsOf(const Sample& sample, const KernelMatch* kernel) {
    Strings labels;
    for (const TopologyMatch& match : sample.topologies) {
        if (kernel == nullptr || match.holdsOf(kernel->kernel()))
            labels.push_back(match.label());
    }
    return labels;
}

} // namespace

void MatchModel::setMatches(std::vector<Match> matches, bool withFits) {
    beginResetModel();
    m_given = std::move(matches);
    m_withFits = withFits;
    arrange();
    endResetModel();
}

const Match* MatchModel::matchAt(const QModelIndex& index) const {
    return index.isValid() ? m_shown.at(isKernelRow(index) ? index.internalId() - 1 : index.row()) : nullptr;
}

const KernelMatch* MatchModel::kernelAt(const QModelIndex& index) const {
    const Match* match = matchAt(index);
    return match == nullptr || match->kernels.empty() ? nullptr
                                                      : &match->kernels.at(isKernelRow(index) ? index.row() : 0);
}

std::optional<State> MatchModel::stateAt(const QModelIndex& index) const {
    return isKernelRow(index) ? kernelAt(index)->evidence->state : matchAt(index)->state;
}

std::pair<std::string, bool> MatchModel::subtitleAt(const QModelIndex& index) const {
    const Match& match = *matchAt(index);
    const Sample& sample = *match.sample;
    const KernelMatch* kernel = isKernelRow(index) || match.kernels.size() == 1 ? kernelAt(index) : nullptr;
    Strings parts;
    const auto add = [&](const Strings& more) { parts.insert(parts.end(), more.begin(), more.end()); };
    const Strings notes = isKernelRow(index) ? Strings() : match.notes();
    if (!isKernelRow(index)) {
        add({sample.amongShelves ? sample.shelf : "",
             kernel != nullptr && match.state == sample.evidence.state ? referenceTo(kernel->kernel(), sample) : "",
             m_withFits ? dtypeTextOf(sample) : ""});
    }
    if (kernel != nullptr && kernel->foundIn == FoundIn::Comment)
        add({phrase("found in a comment")});
    if (kernel != nullptr && kernel->fit) {
        add({kernel->fit->reason});
    } else if (!notes.empty()) {
        add(notes);
    } else {
        add(isKernelRow(index) ? Strings() : originsOf(sample));
        add(topologyLabelsOf(sample, kernel));
    }
    std::erase(parts, "");
    if (parts.empty())
        add({isKernelRow(index) ? phrase("line {}", kernel->kernel().line)
                                : fs::path(sample.path()).filename().string()});
    return {printable(boost::join(parts, " · ")), !notes.empty() && (kernel == nullptr || !kernel->fit)};
}

QModelIndex MatchModel::indexOf(const std::string& diskPath, const std::string& kernel) const {
    const auto found =
        std::ranges::find_if(m_shown, [&](const Match* each) { return each->sample->diskPath == diskPath; });
    const QModelIndex file = index(static_cast<int>(found - m_shown.begin()), 0);
    for (int row = 0; file.isValid() && row < rowCount(file); ++row) {
        if (textAt(index(row, Technique, file)) == kernel)
            return index(row, 0, file);
    }
    return file;
}

QModelIndex MatchModel::index(int row, int column, const QModelIndex& parent) const {
    return hasIndex(row, column, parent) ? createIndex(row, column, parent.row() + 1) : QModelIndex();
}

QModelIndex MatchModel::parent(const QModelIndex& child) const {
    return isKernelRow(child) ? createIndex(static_cast<int>(child.internalId()) - 1, 0) : QModelIndex();
}

int MatchModel::rowCount(const QModelIndex& parent) const {
    if (!parent.isValid())
        return static_cast<int>(m_shown.size());
    const auto kernels = static_cast<int>(matchAt(parent)->kernels.size());
    return !isKernelRow(parent) && parent.column() == 0 && kernels > 1 ? kernels : 0;
}

int MatchModel::columnCount(const QModelIndex&) const {
    return ColumnCount;
}

std::string MatchModel::textAt(const QModelIndex& index) const {
    const Sample& sample = *matchAt(index)->sample;
    const KernelMatch* kernel = kernelAt(index);
    if (index.column() == Technique)
        return isKernelRow(index) ? referenceTo(kernel->kernel(), sample) : sample.technique;
    if (index.column() == Dtype)
        return isKernelRow(index) ? std::string() : dtypeTextOf(sample);
    if (index.column() == StateColumn) {
        const auto state = stateAt(index);
        return state ? stateTitle(*state) : phrase("Reading…");
    }
    // A fit belongs to one kernel, and so not to the row above several.
    if (!m_withFits || kernel == nullptr || hasChildren(index.siblingAtColumn(0)))
        return {};
    return kernel->fit ? fitTitle(kernel->fit->fit) : phrase("Trying…");
}

std::string MatchModel::toolTipAt(const QModelIndex& index) const {
    const Match& match = *matchAt(index);
    if (index.column() == StateColumn)
        return isKernelRow(index) ? kernelAt(index)->evidence->why : match.why();
    if (index.column() == FitColumn)
        return !textAt(index).empty() && kernelAt(index)->fit ? kernelAt(index)->fit->reason : std::string();
    return textAt(index.siblingAtColumn(Technique)) + '\n' + subtitleAt(index).first + '\n' + match.sample->id();
}

QVariant MatchModel::data(const QModelIndex& index, int role) const {
    if (index.isValid() && role == Qt::DisplayRole)
        return qs(printable(textAt(index)));
    if (index.isValid() && role == Qt::AccessibleDescriptionRole)
        return withoutMarks(qs(subtitleAt(index).first));
    if (index.isValid() && role == Qt::ToolTipRole)
        return proseToolTip(qs(toolTipAt(index)));
    return {};
}

QVariant MatchModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole)
        return {};
    return QStringList{say("Technique"), say("Dtype"), say("State"), say("Fit")}.value(section);
}

void MatchModel::sort(int column, Qt::SortOrder order) {
    m_sortColumn = column;
    m_sortOrder = order;
    setMatches(m_given, m_withFits);
}

void MatchModel::arrange() {
    m_shown.clear();
    for (const Match& match : m_given)
        m_shown.push_back(&match);
    if (m_sortColumn < 0)
        return;
    const auto keyOf = [this](const Match* match) {
        if (m_sortColumn == StateColumn)
            return std::pair(match->state ? static_cast<int>(*match->state) : -1, std::string());
        if (m_sortColumn == FitColumn)
            return std::pair(fitRank(match->kernels.empty() ? std::nullopt : match->kernels.front().fit),
                             std::string());
        return std::pair(0, lower(m_sortColumn == Dtype ? dtypeTextOf(*match->sample) : match->sample->technique));
    };
    std::ranges::stable_sort(m_shown, [&](const Match* a, const Match* b) {
        return m_sortOrder == Qt::AscendingOrder ? keyOf(a) < keyOf(b) : keyOf(b) < keyOf(a);
    });
}

} // namespace kshelf::ui
