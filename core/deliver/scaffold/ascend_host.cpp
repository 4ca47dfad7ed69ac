#include "core/deliver/scaffold/ascend_host.h"

#include "core/kernel/ascendc/parameters.h"
#include "core/kernel/launch_form.h"

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

namespace kshelf::scaffold {
namespace {

/// The pieces of `main`, each a run of lines.
class HostWriter final {
public:
    HostWriter(const Kernel& kernel, const Strings& tilingFunctions, Strings& gaps) : m_kernel(kernel), m_gaps(gaps) {
        m_tilingHint = tilingFunctions.empty() ? "" : ", which " + boost::join(tilingFunctions, " or ") + " makes";
        for (const char* part : {"values", "allocate", "copy_out", "compare", "free"})
            m_fields[part] = "";
        for (const Parameter& parameter : kernel.templateParameters)
            addTemplateParameter(parameter);
        for (const Parameter& parameter : kernel.parameters)
            parameter.isTensor ? addPointer(parameter) : addValue(parameter);
    }

    Fields fields(const std::string& name, const DynamicUb& dynamicUb) {
        const bool simt = entryTypeOf(m_kernel) == "simt";
        const std::string cores = freeName("cores", m_kernel);
        const std::string threads = freeName("threads", m_kernel);
        put("values", fmt::format("const uint32_t {} = {};", cores,
                                  todo("uint32_t", simt ? "the number of blocks" : "the core count")));
        if (simt)
            put("values",
                fmt::format("const uint32_t {} = {};", threads, todo("uint32_t", "the number of threads in a block")));
        const std::string ubBytes = dynamicUb.bytes == "0" ? "0" : freeName("dynamic_ub_bytes", m_kernel);
        const std::string hint =
            dynamicUb.given.empty() ? "" : "; the sample gives " + boost::join(dynamicUb.given, " or ");
        if (ubBytes != "0")
            put("values",
                fmt::format("const uint32_t {} = {};", ubBytes,
                            dynamicUb.bytes.empty() ? todo("uint32_t", "the size of the dynamic UB in bytes" + hint)
                                                    : dynamicUb.bytes));
        m_fields["cores"] = cores;
        m_fields["stream"] = freeName("stream", m_kernel);
        m_fields["launch"] = fmt::format(
            "{}{}<<<{}, {}, {}>>>({});", name, m_instance.empty() ? "" : '<' + boost::join(m_instance, ", ") + '>',
            simt ? cores + ", " + threads : cores, ubBytes, m_fields["stream"], boost::join(m_arguments, ", "));
        m_fields["reference_parameters"] = boost::join(m_referenceParameters, ", ");
        m_fields["reference_arguments"] = boost::join(m_referenceArguments, ", ");
        m_gaps.emplace_back("the reference");
        return m_fields;
    }

private:
    void put(const char* part, const std::string& code) { m_fields[part] += "    " + code + '\n'; }

    std::string todo(const std::string& type, const std::string& what) {
        m_gaps.push_back(what);
        return fmt::format("verify::todo<{}>({:?})", type, what);
    }

    void addTemplateParameter(const Parameter& parameter) {
        const bool isType = isOneOf(parameter.annotation, {"typename", "class"});
        const std::string value = !parameter.defaultValue.empty() ? parameter.defaultValue : isType ? "float" : "{}";
        put("values", isType ? fmt::format("using {} = {};", parameter.name, value)
                             : fmt::format("constexpr {} {} = {};", parameter.annotation, parameter.name, value));
        if (parameter.defaultValue.empty())
            put("values",
                todo("void", "the template argument " + parameter.name + " on the line above; then delete this line") +
                    ';');
        m_instance.push_back(parameter.name);
    }

    void addValue(const Parameter& parameter) {
        const std::string type = pointeeOf(hostTypeOf(parameter.annotation));
        put("values", fmt::format("{} {} = {};", type, parameter.name,
                                  todo(type, "a value for " + parameter.name +
                                                 (isTilingParameter(parameter) ? m_tilingHint : ""))));
        m_arguments.push_back(parameter.name);
        if (parameter.dtype.empty())
            return;
        m_referenceParameters.push_back("double " + parameter.name);
        m_referenceArguments.push_back("static_cast<double>(" + parameter.name + ')');
    }

    void addPointer(const Parameter& parameter) {
        const std::string host = freeName(parameter.name + "_host", m_kernel);
        const std::string device = freeName(parameter.name + "_device", m_kernel);
        const bool isWorkspace = boost::contains(lower(parameter.name + parameter.annotation), "workspace");
        const bool isData = !isWorkspace && !isTilingParameter(parameter);
        if (isData)
            addData(parameter, host, device);
        else if (isWorkspace)
            put("values", fmt::format("verify::Bytes {}({});", host,
                                      todo("size_t", "the size of " + parameter.name + " in bytes")));
        else
            put("values", fmt::format("verify::Bytes {} = {};", host,
                                      todo("verify::Bytes", "the bytes of " + parameter.name + m_tilingHint)));
        put("allocate", fmt::format("{} {} = nullptr;", hostTypeOf(parameter.annotation), device));
        put("allocate",
            fmt::format("CHECK_ACL(aclrtMalloc((void**)&{0}, {1}.size(), ACL_MEM_MALLOC_HUGE_FIRST));", device, host));
        put("allocate",
            fmt::format(
                "CHECK_ACL(aclrtMemcpy((void*){0}, {1}.size(), {1}.data(), {1}.size(), ACL_MEMCPY_HOST_TO_DEVICE));",
                device, host));
        put("free", fmt::format("CHECK_ACL(aclrtFree((void*){}));", device));
        m_arguments.push_back(device);
    }

    void addData(const Parameter& parameter, const std::string& host, const std::string& device) {
        const bool isKnown = isOneOf(parameter.dtype, {"fp32", "fp16", "bf16", "int8", "int16", "int32", "int64",
                                                       "uint8", "uint16", "uint32", "uint64"});
        const bool isInput = parameter.isRead && !parameter.isWritten;
        const std::string values = freeName(parameter.name + "_values", m_kernel);
        const std::string dtype = isKnown ? "verify::Dtype::" + parameter.dtype
                                          : todo("verify::Dtype", "the element type of " + parameter.name);
        put("values", fmt::format("verify::Tensor {}({}, {});", host, dtype,
                                  todo("size_t", "the number of elements of " + parameter.name)));
        put("values", fmt::format("verify::Values {} = {}.values();", values, host));
        m_referenceParameters.push_back((isInput ? "const Values& " : "Values& ") + parameter.name);
        m_referenceArguments.push_back(values);
        if (isInput)
            return;
        put("copy_out",
            fmt::format(
                "CHECK_ACL(aclrtMemcpy({1}.data(), {1}.size(), (void*){0}, {1}.size(), ACL_MEMCPY_DEVICE_TO_HOST));",
                device, host));
        put("compare", fmt::format("verdict.compare({}, {});", host, values));
    }

    const Kernel& m_kernel;
    Strings& m_gaps;
    std::string m_tilingHint;
    Fields m_fields;
    Strings m_instance;
    Strings m_arguments;
    Strings m_referenceParameters;
    Strings m_referenceArguments;
};

} // namespace

bool isTilingParameter(const Parameter& parameter) {
    return boost::contains(lower(parameter.name + ' ' + parameter.annotation), "tiling");
}

std::string ascendHostCode(const Kernel& kernel, const std::string& name, const Strings& tilingFunctions,
                           const DynamicUb& dynamicUb, Strings& gaps) {
    return filled("ascend-host.txt", HostWriter(kernel, tilingFunctions, gaps).fields(name, dynamicUb));
}

} // namespace kshelf::scaffold
