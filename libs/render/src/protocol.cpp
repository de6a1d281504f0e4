#include "protocol.hpp"

#include <bit>

#include "engine.hpp"
#include "protocol_values.hpp"
#include "refusal.hpp"

namespace offstage::render::detail {

/// One message, until it has been handed to the engine.
class Protocol::Call {
 public:
  Call(Protocol& protocol, Json message, Attachments attachments)
      : protocol_(protocol),
        fields_(message.is_object() ? std::move(message) : Json::object()),
        attachments_(std::move(attachments)),
        replier_{&protocol, Json::object()} {
    if (fields_.contains("request")) replier_.reply["request"] = std::move(fields_["request"]);
  }

  void serve() {
    const std::string type = string("type");
    if (is(type, "init")) return init();
    if (!protocol_.initialized_) {
      return replier_.fail(refuse("UNINITIALIZED", "the first request must be init").error());
    }
    if (!serve_rows(type) && !serve_graphs(type) && !serve_frames(type)) {
      malformed("MESSAGE", offstage::detail::unknown_name("request type", type, other_types_));
    }
  }

 private:
  struct Replier {
    Protocol* protocol;
    Json reply;
    /// Of a field that is absent, since that may be why the request fails.
    std::string hint{};

    void succeed(Json result, std::span<const std::byte> data = {}) {
      reply["result"] = std::move(result);
      protocol->send_(std::move(reply), data);
    }

    void succeed(Done /*nothing*/) { protocol->send_(std::move(reply), {}); }

    void fail(const Error& error) {
      reply["error"] = error.detail.empty() ? "CORE_ERROR" : error.detail;
      reply["detail"] = error.message + hint;
      protocol->send_(std::move(reply), {});
    }

    std::size_t offset_of(const std::byte* address) const {
      return protocol->options_.offsets_are_addresses ? std::bit_cast<std::uintptr_t>(address)
                                                      : address - protocol->buffer().data();
    }

    Json describe(const Descriptor& array) const {
      Json descriptor{{"name", array.name},
                      {"rows", array.rows},
                      {"stride", array.stride},
                      {"format", array.format},
                      {"offset", offset_of(&protocol->buffer()[array.offset])},
                      {"bytes", array.bytes()}};
      if (!protocol->engine_->rows().memory().mailbox().empty()) descriptor["key"] = array.key;
      return descriptor;
    }
  };

  bool is(const std::string& type, std::string_view name) {
    if (type != name) other_types_.push_back(name);
    return type == name;
  }

  Json& field(const char* name) {
    if (!fields_.contains(name)) {
      for (const auto& [given, value] : fields_.items()) {
        if (!replier_.hint.empty()) break;
        if (!value.is_null()) replier_.hint = offstage::detail::slip_hint(given, name);
      }
    }
    return fields_[name];
  }
  std::uint32_t u32(const char* name) { return to_u32(field(name)); }
  bool flag(const char* name) { return is_truthy(field(name)); }
  std::string string(const char* name) {
    return field(name).is_string() ? std::move(field(name).get_ref<std::string&>()) : "";
  }

  /// `succeed(replier, response)` sends the reply to a success.
  template <class R, class F>
  void submit(R request, F succeed) {
    auto reply = [to = std::move(replier_), succeed](const auto& result) mutable {
      result ? succeed(to, *result) : to.fail(result.error());
    };
    protocol_.engine_->submit(std::move(request), std::move(reply));
  }

  template <class R>
  void submit(R request) {
    submit(std::move(request), [](Replier& to, const auto& response) { to.succeed(response); });
  }

  void malformed(std::string_view code, std::string why) {
    submit(Malformed{refuse(code, std::move(why)).error()});
  }

  Result<EngineOptions> engine_options() {
    if (protocol_.engine_) return refuse("INIT", "init has been sent already");
    if (!attachments_.canvas) return refuse("INIT", "canvas must be an OffscreenCanvas");
    auto memory = Memory::make(u32("arenaBytes"), flag("publish"));
    if (!memory) return std::unexpected(memory.error());
    const auto on_profile = [&send = protocol_.send_](const Profile& profile) {
      send({{"type", "profile"}, {"stats", json_of(profile)}}, {});
    };
    const auto on_device_change = [&send = protocol_.send_](const DeviceChange& change) {
      send({{"type", "device"}, {"lost", change.lost}, {"reason", change.reason}}, {});
    };
    return Canvas::check_size(*attachments_.canvas).transform([&] {
      return EngineOptions{*memory,          *attachments_.canvas, attachments_.surface,
                           flag("onDemand"), flag("keepPicture"),  protocol_.options_.log,
                           on_profile,       on_device_change};
    });
  }

  void init() {
    Result<EngineOptions> options = engine_options();
    if (!options && protocol_.initialized_) return submit(Malformed{options.error()});
    if (!options) return replier_.fail(options.error());
    protocol_.engine_ = std::make_unique<Engine>(protocol_.inbox_, *std::move(options));
    protocol_.engine_->submit(Ready(), [to = std::move(replier_)](Result<DeviceInfo> info) mutable {
      to.protocol->initialized_ = true;
      if (!info) return to.fail(info.error());
      const RowStore& rows = to.protocol->engine_->rows();
      Json result{{"rows", Json::array({to.describe(*rows.find(RowStore::signals))})},
                  {"adapter", info->adapter},
                  {"software", info->software},
                  {"features", info->features}};
      if (const std::span<std::byte> mailbox = rows.memory().mailbox(); !mailbox.empty()) {
        result["mailbox"] = {{"offset", to.offset_of(mailbox.data())},
                             {"slotBytes", Mailbox::client_end(mailbox).slot_bytes()}};
      }
      to.succeed(std::move(result));
    });
  }

  void create_batch() {
    auto specs = specs_in(field("rows"));
    if (!specs) {
      return malformed("ROWS", "each entry of rows needs a name, rows, a stride and a format");
    }
    submit(CreateRows{*std::move(specs), flag("copy")}, [](Replier& to, const Created& created) {
      Json rows = Json::array();
      for (const Descriptor& array : created.rows) rows.push_back(to.describe(array));
      to.succeed({{"rows", std::move(rows)}, {"commit", created.commit}});
    });
  }

  void commit() {
    auto names = strings_in(field("names"));
    // No array has an empty name, so this is refused as any wrong list is, and is not held.
    submit(CommitRows{std::move(names).value_or(std::vector<std::string>{""})});
  }

  bool serve_rows(const std::string& type) {
    if (is(type, "create-rows")) {
      submit(CreateRows{{{string("name"), u32("rows"), u32("stride"), string("format")}},
                        flag("copy")},
             [](Replier& to, const Created& made) {
               to.succeed({{"rows", to.describe(made.rows[0])}, {"commit", !made.commit.empty()}});
             });
    } else if (is(type, "create-rows-batch")) {
      create_batch();
    } else if (is(type, "commit-rows")) {
      commit();
    } else if (is(type, "delete-rows")) {
      submit(DeleteRows{string("name")});
    } else if (is(type, "allocate-object")) {
      const std::uint32_t count = fields_.contains("count") ? u32("count") : 1;
      submit(AllocateObject{string("name"), count, flag("copy")},
             [](Replier& to, const Allocated& made) {
               to.succeed({{"id", made.object.id},
                           {"rows", to.describe(made.object.rows)},
                           {"commit", made.commit}});
             });
    } else if (is(type, "delete-object")) {
      submit(DeleteObject{string("name"), u32("id")});
    } else if (is(type, "sync-rows")) {
      submit(SyncRows{string("name"), u32("first"), u32("count")});
    } else {
      return false;
    }
    return true;
  }

  void upload(Size size, std::shared_ptr<const Bitmap> image, std::vector<std::byte> texels) {
    const gpu::Region region{u32("x"),    u32("y"),     size.width,
                             size.height, u32("layer"), u32("mipLevel")};
    submit(UploadTexture{string("name"), Handle(std::make_shared<Patch>(region, std::move(image),
                                                                        std::move(texels)))});
  }

  bool serve_graphs(const std::string& type) {
    if (is(type, "compile-graph")) {
      submit(CompileGraph{string("serialized")});
    } else if (is(type, "switch-loadout")) {
      submit(SwitchLoadout{string("id"), string("serialized")});
    } else if (is(type, "delete-graph")) {
      submit(DeleteGraph{string("id")});
    } else if (is(type, "describe-graph")) {
      submit(DescribeGraph{string("id")});
    } else if (is(type, "upload-texture") && !attachments_.image) {
      malformed("TEXTURE", "image must be an ImageBitmap");
    } else if (is(type, "upload-texture")) {
      const Size size = attachments_.image->size();
      upload(size, std::move(attachments_.image), {});
    } else if (is(type, "upload-texels")) {
      upload({u32("width"), u32("height")}, nullptr, std::move(attachments_.data));
    } else if (is(type, "delete-texture")) {
      submit(DeleteTexture{string("name")});
    } else if (is(type, "read-buffer")) {
      submit(
          ReadBuffer{string("id"), u32("offset"), u32("size")},
          [](Replier& to, const Buffer<std::byte>& bytes) { to.succeed(Json::object(), bytes); });
    } else {
      return false;
    }
    return true;
  }

  bool serve_frames(const std::string& type) {
    if (is(type, "play") || is(type, "pause")) {
      submit(SetPlaying{is(type, "play")});
    } else if (is(type, "set-fps")) {
      submit(SetFps{u32("fps")});
    } else if (is(type, "set-profiler")) {
      submit(SetProfiler{flag("enabled")});
    } else if (is(type, "set-visible")) {
      submit(SetVisible{flag("visible")});
    } else if (is(type, "resize")) {
      submit(Resize{{u32("width"), u32("height")}});
    } else if (is(type, "draw-frame")) {
      submit(DrawFrame());
    } else if (is(type, "read-picture")) {
      submit(ReadPicture(), [](Replier& to, const Picture& picture) {
        to.succeed({{"width", picture.width}, {"height", picture.height}},
                   std::as_bytes(std::span(picture.data)));
      });
    } else if (is(type, "get-counters")) {
      submit(GetCounters(), [](Replier& to, const Counters& all) { to.succeed(json_of(all)); });
    } else if (is(type, "lose-device")) {
      submit(LoseDevice());
    } else {
      return false;
    }
    return true;
  }

  Protocol& protocol_;
  Json fields_;
  Attachments attachments_;
  Replier replier_;
  std::vector<std::string_view> other_types_;
};

Protocol::Protocol(const Inbox& inbox, Send send, ProtocolOptions options)
    : inbox_(inbox), send_(std::move(send)), options_(std::move(options)) {}

Protocol::~Protocol() = default;

void Protocol::receive(Json message, Attachments attachments) {
  Call(*this, std::move(message), std::move(attachments)).serve();
}

std::span<std::byte> Protocol::buffer() const {
  return engine_ ? engine_->rows().memory().arena() : std::span<std::byte>();
}

bool Protocol::animation_frame() { return engine_ && engine_->animation_frame(); }

Milliseconds Protocol::poll() { return engine_ ? engine_->poll() : forever; }

}  // namespace offstage::render::detail
