#pragma once

// Who may ask the web server what.

#include <string>
#include <string_view>

namespace reins::cli {

/// A secret of 128 bits, in hexadecimal.
std::string make_token();

/// Whether an Authorization header holds the token. Its time does not tell how much of it was right.
bool bears_token(std::string_view authorization, const std::string& token);

/// Whether a Host header names this machine, which was reached at `own_address`. Any other name may be one
/// that a web site has pointed at us, to get past the browser's same-origin rule.
bool is_own_host(std::string_view host, const std::string& own_address);

}  // namespace reins::cli
