#include <boost/json/value.hpp>

#include <reins/runtime/base/json.hpp>
#include <reins/runtime/base/text.hpp>
#include <reins/runtime/base/utf8.hpp>

#include "support/files.hpp"

namespace reins::test {
namespace {

using namespace std::string_view_literals;

TEST(Utf8, EachByteThatIsNotUtf8IsMarkedAndNoOtherIsLost) {
  EXPECT_EQ(valid_utf8("m/s² \U0001F697"), "m/s² \U0001F697");
  EXPECT_EQ(valid_utf8("\xE9t\xE9"), "\uFFFDt\uFFFD");
  EXPECT_EQ(valid_utf8("\xC0\x80"), "\uFFFD\uFFFD");            // Too long for a NUL.
  EXPECT_EQ(valid_utf8("\xED\xA0\x80"), "\uFFFD\uFFFD\uFFFD");  // A surrogate.
}

TEST(Utf8, JsonIsValidAndHoldsNoControlCharacter) {
  EXPECT_EQ(to_text({{"k\xFF", "°\xE9\"\x1B\x7F\xC2\x9B\xE2"}}),
            "{\"k\uFFFD\":\"°\uFFFD\\\"\\u001b\\u007f\\u009b\uFFFD\"}");
}

TEST(Utf8, WhatIsPrintedHoldsNoControlCharacterAndNoStrayByte) {
  EXPECT_EQ(printable("°\x1B\xC2\x9B\x9Bx\xC3"), "°\\x1B\\x9B\\x9Bx\\xC3");
}

TEST(Utf8, AByteOrderMarkIsDroppedAndUtf16IsNamed) {
  EXPECT_EQ(without_byte_order_mark("\uFEFFx", "f"), "x");
  for (const std::string_view text : {"\xFF\xFEx"sv, "\xFE\xFF"sv, "x\0"sv}) {
    EXPECT_THAT([&] { without_byte_order_mark(text, "f"); }, refuses_with("f is UTF-16"));
  }
}

}  // namespace
}  // namespace reins::test
