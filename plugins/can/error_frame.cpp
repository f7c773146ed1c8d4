#include "error_frame.hpp"

#include <array>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <linux/can/error.h>

namespace reins::can {

std::string describe_error_frame(const canfd_frame& frame) {
  const unsigned kinds = frame.can_id;
  const unsigned controller = (kinds & CAN_ERR_CRTL) != 0 ? frame.data[1] : 0;
  const auto meanings = std::to_array<std::pair<unsigned, std::string_view>>(
      {{kinds & CAN_ERR_BUSOFF, "bus-off"},
       {kinds & CAN_ERR_RESTARTED, "the controller restarted"},
       {kinds & CAN_ERR_ACK, "no other node acknowledged a frame"},
       {kinds & (CAN_ERR_PROT | CAN_ERR_BUSERROR), "a damaged frame (check bit rate and termination)"},
       {kinds & CAN_ERR_TRX, "a wiring fault"},
       {kinds & CAN_ERR_TX_TIMEOUT, "sending timed out"},
       {kinds & CAN_ERR_LOSTARB, "arbitration lost"},
       {controller & (CAN_ERR_CRTL_RX_OVERFLOW | CAN_ERR_CRTL_TX_OVERFLOW),
        "the controller's buffer overflowed"},
       {controller & (CAN_ERR_CRTL_RX_WARNING | CAN_ERR_CRTL_TX_WARNING), "errors reached the warning level"},
       {controller & (CAN_ERR_CRTL_RX_PASSIVE | CAN_ERR_CRTL_TX_PASSIVE), "the controller is error-passive"},
       {controller & CAN_ERR_CRTL_ACTIVE, "the controller recovered"}});
  std::vector<std::string_view> said;
  for (const auto& [bits, meaning] : meanings) {
    if (bits != 0) {
      said.push_back(meaning);
    }
  }
  return fmt::format("error frame {:08X}{}{}", kinds, said.empty() ? "" : ": ", fmt::join(said, ", "));
}

}  // namespace reins::can
