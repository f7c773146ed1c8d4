#include "network.hpp"

#include <array>
#include <sstream>

#include <boost/json/value.hpp>
#include <fmt/format.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/base/paths.hpp>

namespace reins::zenoh {
namespace {

constexpr const char* local_router = "tcp/127.0.0.1:7447";
// Commands are too small to gain by it, and with it Zenoh aborts a process that exits while a peer connects.
constexpr const char* shared_memory = "transport/shared_memory/enabled";

/// As JSON.
std::string read_endpoints(const ros::Node& node, const Settings& settings, std::string_view key,
                           const char* fallback, std::string_view help) {
  const Settings::Texts endpoints = settings.texts(key, {fallback}, help);
  for (const std::string& endpoint : endpoints) {
    const std::string_view address = std::string_view(endpoint).substr(endpoint.find('/') + 1);
    const bool loopback = address.starts_with("127.0.0.1:") || address.starts_with("localhost:") ||
                          address.starts_with("[::1]:");
    if (address.size() == endpoint.size()) {
      settings.refuse(key, fmt::format("'{:.100}' is not like \"{}\"", endpoint, local_router));
    }
    if (node.loopback_only && !loopback) {
      settings.refuse(key, fmt::format("'{:.100}' needs ros.loopback_only = false", endpoint));
    }
  }
  Json json;
  to_json(json, endpoints);
  return to_text(json);
}

void add_overrides(SessionConfig& config) {
  std::istringstream list(environment("ZENOH_CONFIG_OVERRIDE").value_or(""));
  for (std::string item; std::getline(list >> std::ws, item, ';');) {
    if (const std::size_t equals = item.find('='); equals != std::string::npos) {
      config.values.emplace_back(item.substr(0, equals), item.substr(equals + 1));
    } else if (!item.empty()) {
      throw BadInput(fmt::format("ZENOH_CONFIG_OVERRIDE: '{:.100}' is not KEY=VALUE", item));
    }
  }
}

/// Builds it once, so that `reins check` finds what is wrong with it. Gives its mode, as JSON.
std::string validate(const SessionConfig& session, const Settings& settings) try {
  Owned<z_owned_config_t> config;
  session.build(config);
  Owned<z_owned_string_t> mode;
  check(zc_config_get_from_str(z_loan(config.value), "mode", &mode.value), "read its mode");
  return {z_string_data(z_loan(mode.value)), z_string_len(z_loan(mode.value))};
} catch (const std::runtime_error& error) {
  settings.refuse({}, error.what());
}

}  // namespace

void SessionConfig::build(Owned<z_owned_config_t>& config) const {
  check(file ? zc_config_from_file(&config.value, file->c_str()) : z_config_default(&config.value),
        "read " + file.value_or("its defaults"));
  for (const auto& [key, value] : values) {
    check(zc_config_insert_json5(z_loan_mut(config.value), key.c_str(), value.c_str()),
          fmt::format("set {} to {}", key, value));
  }
}

std::unique_ptr<Session> SessionConfig::open() const {
  Owned<z_owned_config_t> config;
  build(config);
  return std::make_unique<Session>(config);
}

Network::Network(const ros::Node& ros_node, const Settings& settings) {
  const std::string mode =
      settings.choice("mode", "peer", {"peer", "client"},
                      "A peer talks to this machine's nodes directly, a client through its router");
  const std::string connect =
      read_endpoints(ros_node, settings, "connect", local_router, "The routers to connect to");
  const std::string listen =
      read_endpoints(ros_node, settings, "listen", "tcp/127.0.0.1:0", "Where other peers reach us");
  const std::string router_listen =
      read_endpoints(ros_node, settings, "router_listen", local_router, "Where our own router listens");
  if (settings.flag("router", ros_node.loopback_only,
                    "Run a router whenever its port is free. Default: as ros.loopback_only")) {
    router = {.values = {{"mode", R"("router")"},
                         {"listen/endpoints", router_listen},
                         {"scouting/multicast/enabled", "false"},
                         {shared_memory, "false"}}};
    validate(*router, settings);
  }

  // Later values win: our defaults or ROS's file, then ROS's overrides, then the table's own keys.
  const std::array<std::array<std::string, 3>, 3> keys{{{"mode", "mode", fmt::format("\"{}\"", mode)},
                                                        {"connect", "connect/endpoints", connect},
                                                        {"listen", "listen/endpoints", listen}}};
  node.file = ros_node.loopback_only ? std::nullopt : environment("ZENOH_SESSION_CONFIG_URI");
  if (!node.file) {
    node.values = {
        {"scouting/multicast/enabled", "false"},
        {"scouting/delay", "100"},
        {shared_memory, "false"},
        {"connect/retry", "{period_init_ms: 200, period_max_ms: 1000, period_increase_factor: 2}"}};
    for (const auto& [ours, theirs, value] : keys) {
      node.values.emplace_back(theirs, value);
    }
  }
  if (!ros_node.loopback_only) {
    add_overrides(node);
  }
  for (const auto& [ours, theirs, value] : keys) {
    if (settings.has(ours)) {
      node.values.emplace_back(theirs, value);
    }
  }
  node.values.emplace_back("timestamping/enabled", "true");  // Transient-local publishers need it.
  client = validate(node, settings) == R"("client")";
  if (client) {
    // Opening must end, whether or not there is a router.
    node.values.insert(node.values.end(), {{"listen/endpoints", "[]"}, {"connect/timeout_ms", "0"}});
  }
}

}  // namespace reins::zenoh
