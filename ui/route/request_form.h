#pragma once

#include "core/select/request.h"
#include "ui/widgets/sheet.h"

class QCheckBox;
class QLineEdit;

namespace kshelf::ui {

/// The topologies and properties of the opened map, and a target.
class RequestForm final : public Sheet {
    Q_OBJECT

public:
    RequestForm();

    void present(const TopologyMap& map);
    const Request& request() const { return m_request; }
    void setRequest(Request request);
    /// What is wrong with a list as it is typed. Empty if nothing is.
    std::string fault() const { return m_faults.empty() ? std::string() : m_faults.begin()->second; }

signals:
    void changed();

private:
    void addTopologies();
    void addProperties();
    QLineEdit* listField(const std::string& key);
    void addStrays();

    void choose(const std::string& topology, bool wanted);
    void typeList(const std::string& key, QLineEdit* input);
    void refill();

    TopologyMap m_map;
    Request m_request;
    std::map<std::string, std::string> m_faults;
    std::map<std::string, QCheckBox*> m_topologies; ///< The empty key is "None fits".
};

} // namespace kshelf::ui
