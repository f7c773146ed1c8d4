#pragma once

// What the console shows of a runtime.

#include <string_view>

#include <reins/runtime/base/json.hpp>

namespace reins {

class Runtime;

namespace views {

Json status(Runtime& runtime);
Json actors(Runtime& runtime);
Json inspect(Runtime& runtime, std::string_view actor);
Json events(Runtime& runtime);

}  // namespace views
}  // namespace reins
