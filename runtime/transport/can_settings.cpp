#include <fmt/core.h>

#include <reins/runtime/base/error.hpp>
#include <reins/runtime/transport/can_settings.hpp>

namespace reins {
namespace {

void change_ids(can::Database& database, const Settings& ids) {
  for (const std::string& name : ids.keys()) {
    const std::string id =
        ids.text(name, required, "this frame's id as cansend spells it, instead of the database's");
    ids.citing(name, [&] {
      const auto index = static_cast<std::size_t>(&database.frame(name) - database.frames.data());
      database.frames[index].id = can::parse_id(id);
    });
  }
  for (const std::string& name : ids.keys()) {
    for (const can::FrameLayout& other : database.frames) {
      if (other.name != name && other.id == database.frame(name).id) {
        ids.refuse(name, fmt::format("{} has that id already", other.name));
      }
    }
  }
}

}  // namespace

can::Database read_can_database(const std::string& bus, const Settings& settings) {
  can::AppFolders apps;
  for (const std::string& app : settings.table("apps").keys()) {
    apps[app] = settings.table("apps").file(app, "the folder of a Cantastic file's @app: imports");
  }
  can::Database database;
  if (const auto file =
          settings.optional_file("database", "the bus's frames: a DBC or Cantastic YAML file")) {
    database = settings.citing("database", [&] { return can::load_database(*file, bus, apps); });
  }
  change_ids(database, settings.table("ids"));
  return database;
}

}  // namespace reins
