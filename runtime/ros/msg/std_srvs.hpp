#pragma once

#include <reins/runtime/ros/message.hpp>

namespace reins::std_srvs {

struct SetBool {
  static constexpr std::string_view ros_name = "std_srvs/srv/SetBool";
  struct Request {
    static constexpr std::string_view ros_name = "std_srvs/srv/SetBool_Request";
    bool data = false;
  };
  struct Response {
    static constexpr std::string_view ros_name = "std_srvs/srv/SetBool_Response";
    bool success = false;
    std::string message;
  };
};
BOOST_DESCRIBE_STRUCT(SetBool::Request, (), (data))
BOOST_DESCRIBE_STRUCT(SetBool::Response, (), (success, message))

struct Trigger {
  static constexpr std::string_view ros_name = "std_srvs/srv/Trigger";
  struct Request {
    static constexpr std::string_view ros_name = "std_srvs/srv/Trigger_Request";
  };
  struct Response {
    static constexpr std::string_view ros_name = "std_srvs/srv/Trigger_Response";
    bool success = false;
    std::string message;
  };
};
BOOST_DESCRIBE_STRUCT(Trigger::Request, (), ())
BOOST_DESCRIBE_STRUCT(Trigger::Response, (), (success, message))

}  // namespace reins::std_srvs
