#include "network.hpp"

#include <algorithm>
#include <cctype>
#include <sstream>

#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>

#include <reins/runtime/base/paths.hpp>
#include <reins/runtime/ros/link.hpp>

namespace reins::dds {
namespace {

Settings::Texts static_peers() {
  Settings::Texts peers;
  std::istringstream list(environment("ROS_STATIC_PEERS").value_or(""));
  for (std::string peer; std::getline(list >> std::ws, peer, ';');) {
    if (!peer.empty()) {
      peers.push_back(peer);
    }
  }
  return peers;
}

/// The text goes into XML, so it must not be able to leave its attribute.
void require_address(const Settings& settings, std::string_view key, std::string_view text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view(".:-_[]").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (text.empty() || !std::ranges::all_of(text, plain)) {
    settings.refuse(key, fmt::format("'{:.100}' is no name or address", text));
  }
}

bool has_outward_interface() {
  ifaddrs* interfaces = nullptr;
  bool found = false;
  if (getifaddrs(&interfaces) == 0) {
    for (const ifaddrs* each = interfaces; each != nullptr; each = each->ifa_next) {
      found = found || (each->ifa_addr != nullptr && each->ifa_addr->sa_family == AF_INET &&
                        (each->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP);
    }
    freeifaddrs(interfaces);
  }
  return found;
}

std::string named_interface(const std::string& interface) {
  const bool address = std::isdigit(static_cast<unsigned char>(interface[0])) != 0;
  return fmt::format(R"(<NetworkInterface {}="{}"/>)", address ? "address" : "name", interface);
}

std::string general_section(const std::string& interfaces, bool multicast) {
  return fmt::format("<General><Interfaces>{}</Interfaces>{}</General>", interfaces,
                     multicast ? "" : "<AllowMulticast>false</AllowMulticast>");
}

/// A participant index gives us a well-known port, where nodes that do without multicast look for us.
std::string discovery_section(const Settings::Texts& peers) {
  std::string xml;
  for (const std::string& peer : peers) {
    xml += fmt::format(R"(<Peer address="{}"/>)", peer);
  }
  return fmt::format(
      "<Discovery><ParticipantIndex>auto</ParticipantIndex>"
      "<MaxAutoParticipantIndex>119</MaxAutoParticipantIndex><Peers>{}</Peers></Discovery>",
      xml);
}

}  // namespace

std::string network_config(const ros::Node& node, const Settings& settings) {
  const auto interface =
      settings.optional_text("interface", "The network interface, by name or IPv4 address");
  Settings::Texts peers = settings.texts("peers", static_peers(),
                                         "Hosts to look for without multicast. Default: ROS_STATIC_PEERS");
  const bool multicast =
      settings.flag("multicast", environment("ROS_AUTOMATIC_DISCOVERY_RANGE") != "LOCALHOST",
                    "Find other nodes by multicast. Default: as ROS_AUTOMATIC_DISCOVERY_RANGE");
  const bool also_loopback =
      settings.flag("also_loopback", !multicast,
                    "Reach this machine's loopback-only nodes too. Default: when there is no multicast");
  if (interface) {
    require_address(settings, "interface", *interface);
  }
  for (const std::string& peer : peers) {
    require_address(settings, "peers", peer);
  }

  // Writes fail, rather than wait, beyond the watermark, which would otherwise start at 30 kB.
  const std::string limits = fmt::format(
      "<Internal><MaxSampleSize>{} B</MaxSampleSize>"
      "<Watermarks><WhcHighInit>500 kB</WhcHighInit></Watermarks></Internal>",
      ros::max_body_bytes);
  if (node.loopback_only) {
    if (interface || (settings.has("peers") && !peers.empty())) {
      settings.refuse(interface ? "interface" : "peers", "needs ros.loopback_only = false");
    }
    return fmt::format("{},{},{}", limits, general_section(named_interface("127.0.0.1"), false),
                       discovery_section({"127.0.0.1"}));
  }
  const auto own_config = environment("CYCLONEDDS_URI");
  std::string interfaces = interface ? named_interface(*interface) : "";
  // Cyclone refuses an interface that is chosen twice, and by itself it chooses loopback if there is no
  // other.
  if (also_loopback && !interface && !own_config && has_outward_interface()) {
    interfaces =
        R"(<NetworkInterface autodetermine="true"/><NetworkInterface address="127.0.0.1" multicast="true"/>)";
  }
  if (!multicast || also_loopback) {
    peers.emplace_back("127.0.0.1");
  }
  return fmt::format("{},{},{},{}", limits, general_section(interfaces, multicast), discovery_section(peers),
                     own_config.value_or(""));
}

}  // namespace reins::dds
