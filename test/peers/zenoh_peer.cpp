// zenoh_peer router | read KEY | token KEY | put KEY BODY ATTACHMENT | get KEY BODY ATTACHMENT
//
// Plain zenoh-c on loopback, which knows nothing of ROS. `read` prints "SECONDS got KEY BODY ATTACHMENT" and
// "SECONDS token KEY"; `put` and `get` repeat 20 times a second until SIGUSR1, and a reply prints as "got".
// Bodies are hexadecimal. Any other signal or five minutes end it.

#include <csignal>
#include <stdexcept>
#include <string>
#include <vector>

#include <zenoh.h>

#include "peer.hpp"

namespace {

using namespace peer;

std::string hex_of(const z_loaned_bytes_t* bytes) {
  if (bytes == nullptr) {
    return "none";
  }
  Body body(z_bytes_len(bytes));
  z_bytes_reader_t reader = z_bytes_get_reader(bytes);
  z_bytes_reader_read(&reader, body.data(), body.size());
  return hex(body);
}

z_owned_bytes_t bytes_from(const std::string& text) {
  const Body body = unhex(text);
  z_owned_bytes_t bytes;
  z_bytes_copy_from_buf(&bytes, body.data(), body.size());
  return bytes;
}

std::string key_of(const z_loaned_sample_t* sample) {
  z_view_string_t key;
  z_keyexpr_as_view_string(z_sample_keyexpr(sample), &key);
  return {z_string_data(z_loan(key)), z_string_len(z_loan(key))};
}

void print_sample(const z_loaned_sample_t* sample) {
  say("got " + key_of(sample) + " " + hex_of(z_sample_payload(sample)) + " " +
      hex_of(z_sample_attachment(sample)));
}

void read(const z_loaned_session_t* session, const z_loaned_keyexpr_t* key) {
  z_owned_closure_sample_t on_sample;
  z_closure_sample(
      &on_sample, [](z_loaned_sample_t* sample, void*) { print_sample(sample); }, nullptr, nullptr);
  z_declare_background_subscriber(session, key, z_move(on_sample), nullptr);

  z_view_keyexpr_t tokens;
  z_view_keyexpr_from_str(&tokens, "@ros2_lv/**");
  z_liveliness_subscriber_options_t options{.history = true};
  z_closure_sample(
      &on_sample, [](z_loaned_sample_t* sample, void*) { say("token " + key_of(sample)); }, nullptr, nullptr);
  z_liveliness_declare_background_subscriber(session, z_loan(tokens), z_move(on_sample), &options);
}

void send(const z_loaned_session_t* session, const z_loaned_keyexpr_t* key,
          const std::vector<std::string>& words) {
  z_owned_bytes_t body = bytes_from(words.at(2));
  z_owned_bytes_t attachment = bytes_from(words.at(3));
  if (words[0] == "put") {
    z_put_options_t options;
    z_put_options_default(&options);
    options.attachment = z_move(attachment);
    z_put(session, key, z_move(body), &options);
    return;
  }
  z_get_options_t options;
  z_get_options_default(&options);
  options.target = Z_QUERY_TARGET_ALL_COMPLETE;
  options.consolidation = z_query_consolidation_none();
  options.payload = z_move(body);
  options.attachment = z_move(attachment);
  z_owned_closure_reply_t on_reply;
  const auto print_reply = [](z_loaned_reply_t* reply, void*) {
    if (z_reply_is_ok(reply)) {
      print_sample(z_reply_ok(reply));
    }
  };
  z_closure_reply(&on_reply, print_reply, nullptr, nullptr);
  z_get(session, key, "", z_move(on_reply), &options);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string& verb = words.at(0);
  sigset_t silencer;
  sigemptyset(&silencer);
  sigaddset(&silencer, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &silencer, nullptr);

  z_owned_config_t config;
  zc_config_from_str(&config, verb == "router"
                                  ? R"({mode: "router", listen: {endpoints: ["tcp/127.0.0.1:7447"]}})"
                                  : R"({mode: "peer", listen: {endpoints: ["tcp/127.0.0.1:0"]},
                                                     connect: {endpoints: ["tcp/127.0.0.1:7447"]}})");
  zc_config_insert_json5(z_loan_mut(config), "scouting/multicast/enabled", "false");
  z_owned_session_t session;
  z_view_keyexpr_t key;
  if (z_open(&session, z_move(config), nullptr) != Z_OK ||
      z_view_keyexpr_from_str(&key, verb == "router" ? "none" : words.at(1).c_str()) != Z_OK) {
    throw std::runtime_error("cannot open a session, or the key is bad");
  }
  z_owned_liveliness_token_t token;
  if (verb == "read") {
    read(z_loan(session), z_loan(key));
  } else if (verb == "token") {
    z_liveliness_declare_token(z_loan(session), &token, z_loan(key), nullptr);
  }
  say("ready");
  bool sends = verb == "put" || verb == "get";
  for (const double end_s = now_s() + lifetime_s; now_s() < end_s;) {
    if (sends) {
      send(z_loan(session), z_loan(key), words);
    }
    const timespec pause{0, 50'000'000};
    if (sigtimedwait(&silencer, nullptr, &pause) > 0) {
      sends = false;
      say("silent");
    }
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "zenoh_peer: %s (its usage is at the top of its source)\n", error.what());
  return 2;
}
