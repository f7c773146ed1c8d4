#pragma once

#include <reins/runtime/ros/message.hpp>
#include <reins/runtime/ros/msg/std_msgs.hpp>

namespace reins::geometry_msgs {

struct Vector3 {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Vector3";
  double x = 0;
  double y = 0;
  double z = 0;
};
BOOST_DESCRIBE_STRUCT(Vector3, (), (x, y, z))

struct Point {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Point";
  double x = 0;
  double y = 0;
  double z = 0;
};
BOOST_DESCRIBE_STRUCT(Point, (), (x, y, z))

struct Quaternion {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Quaternion";
  double x = 0;
  double y = 0;
  double z = 0;
  double w = 0;
};
BOOST_DESCRIBE_STRUCT(Quaternion, (), (x, y, z, w))

struct Twist {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Twist";
  Vector3 linear;
  Vector3 angular;
};
BOOST_DESCRIBE_STRUCT(Twist, (), (linear, angular))

struct TwistStamped {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/TwistStamped";
  std_msgs::Header header;
  Twist twist;
};
BOOST_DESCRIBE_STRUCT(TwistStamped, (), (header, twist))

struct TwistWithCovariance {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/TwistWithCovariance";
  Twist twist;
  std::array<double, 36> covariance{};
};
BOOST_DESCRIBE_STRUCT(TwistWithCovariance, (), (twist, covariance))

struct Accel {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Accel";
  Vector3 linear;
  Vector3 angular;
};
BOOST_DESCRIBE_STRUCT(Accel, (), (linear, angular))

struct AccelWithCovariance {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/AccelWithCovariance";
  Accel accel;
  std::array<double, 36> covariance{};
};
BOOST_DESCRIBE_STRUCT(AccelWithCovariance, (), (accel, covariance))

struct AccelWithCovarianceStamped {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/AccelWithCovarianceStamped";
  std_msgs::Header header;
  AccelWithCovariance accel;
};
BOOST_DESCRIBE_STRUCT(AccelWithCovarianceStamped, (), (header, accel))

struct Pose {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Pose";
  Point position;
  Quaternion orientation;
};
BOOST_DESCRIBE_STRUCT(Pose, (), (position, orientation))

struct PoseWithCovariance {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/PoseWithCovariance";
  Pose pose;
  std::array<double, 36> covariance{};
};
BOOST_DESCRIBE_STRUCT(PoseWithCovariance, (), (pose, covariance))

struct Transform {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/Transform";
  Vector3 translation;
  Quaternion rotation;
};
BOOST_DESCRIBE_STRUCT(Transform, (), (translation, rotation))

struct TransformStamped {
  static constexpr std::string_view ros_name = "geometry_msgs/msg/TransformStamped";
  std_msgs::Header header;
  std::string child_frame_id;
  Transform transform;
};
BOOST_DESCRIBE_STRUCT(TransformStamped, (), (header, child_frame_id, transform))

}  // namespace reins::geometry_msgs
