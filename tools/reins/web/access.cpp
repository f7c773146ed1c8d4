#include "access.hpp"

#include <array>
#include <system_error>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/asio/ip/host_name.hpp>
#include <openssl/crypto.h>
#include <unistd.h>

#include <reins/runtime/base/text.hpp>

namespace reins::cli {

std::string make_token() {
  std::array<std::uint8_t, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "no random bytes for a token");
  }
  return to_hex(bytes);
}

bool bears_token(std::string_view authorization, const std::string& token) {
  const std::string expected = "Bearer " + token;
  return authorization.size() == expected.size() &&
         CRYPTO_memcmp(authorization.data(), expected.data(), expected.size()) == 0;
}

bool is_own_host(std::string_view host, const std::string& own_address) {
  // Any port will do, since a tunnel changes it.
  const std::string_view name =
      host.starts_with('[') ? host.substr(1, host.find(']') - 1) : host.substr(0, host.find(':'));
  const std::string machine = boost::asio::ip::host_name();
  const std::array<std::string, 6> own{own_address, "localhost", "127.0.0.1",
                                       "::1",       machine,     machine + ".local"};
  return std::ranges::any_of(own, [&](const std::string& each) { return boost::iequals(name, each); });
}

}  // namespace reins::cli
