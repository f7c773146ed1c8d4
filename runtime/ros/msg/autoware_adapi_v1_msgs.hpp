#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/builtin_interfaces.hpp>

namespace reins::autoware_adapi_v1_msgs {

struct OperationModeState {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/OperationModeState";
  static constexpr std::uint8_t unknown = 0, stop = 1, autonomous = 2, local = 3, remote = 4;
  builtin_interfaces::Time stamp;
  std::uint8_t mode = 0;
  bool is_autoware_control_enabled = false;
  bool is_in_transition = false;
  bool is_stop_mode_available = false;
  bool is_autonomous_mode_available = false;
  bool is_local_mode_available = false;
  bool is_remote_mode_available = false;
};
BOOST_DESCRIBE_STRUCT(OperationModeState, (),
                      (stamp, mode, is_autoware_control_enabled, is_in_transition, is_stop_mode_available,
                       is_autonomous_mode_available, is_local_mode_available, is_remote_mode_available))

struct ResponseStatus {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/ResponseStatus";
  static constexpr std::uint16_t unknown = 50000, service_unready = 50001, service_timeout = 50002,
                                 transform_error = 50003, parameter_error = 50004, deprecated = 60000,
                                 no_effect = 60001;
  bool success = false;
  std::uint16_t code = 0;
  std::string message;
};
BOOST_DESCRIBE_STRUCT(ResponseStatus, (), (success, code, message))

struct DoorStatus {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/DoorStatus";
  static constexpr std::uint8_t unknown = 0, not_available = 1, opened = 2, closed = 3, opening = 4,
                                closing = 5;
  std::uint8_t status = 0;
};
BOOST_DESCRIBE_STRUCT(DoorStatus, (), (status))

struct DoorStatusArray {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/DoorStatusArray";
  builtin_interfaces::Time stamp;
  std::vector<DoorStatus> doors;
};
BOOST_DESCRIBE_STRUCT(DoorStatusArray, (), (stamp, doors))

struct DoorCommand {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/DoorCommand";
  static constexpr std::uint8_t open = 1, close = 2;
  std::uint32_t index = 0;
  std::uint8_t command = 0;
};
BOOST_DESCRIBE_STRUCT(DoorCommand, (), (index, command))

struct DoorLayout {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/msg/DoorLayout";
  static constexpr std::uint8_t get_on = 1, get_off = 2;
  std::vector<std::uint8_t> roles;
  std::string description;
};
BOOST_DESCRIBE_STRUCT(DoorLayout, (), (roles, description))

struct SetDoorCommand {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/SetDoorCommand";
  struct Request {
    static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/SetDoorCommand_Request";
    std::vector<DoorCommand> doors;
  };
  struct Response {
    static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/SetDoorCommand_Response";
    ResponseStatus status;
  };
};
BOOST_DESCRIBE_STRUCT(SetDoorCommand::Request, (), (doors))
BOOST_DESCRIBE_STRUCT(SetDoorCommand::Response, (), (status))

struct GetDoorLayout {
  static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/GetDoorLayout";
  struct Request {
    static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/GetDoorLayout_Request";
  };
  struct Response {
    static constexpr std::string_view ros_name = "autoware_adapi_v1_msgs/srv/GetDoorLayout_Response";
    ResponseStatus status;
    std::vector<DoorLayout> doors;
  };
};
BOOST_DESCRIBE_STRUCT(GetDoorLayout::Request, (), ())
BOOST_DESCRIBE_STRUCT(GetDoorLayout::Response, (), (status, doors))

}  // namespace reins::autoware_adapi_v1_msgs
