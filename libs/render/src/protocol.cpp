#include "offstage/render/detail/protocol.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "engine.hpp"
#include "graph/strays.hpp"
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
    if (fields_.contains("request")) replier_.reply["request"] = take("request");
  }

  void serve() {
    const std::string type = string("type");
    if (type == "init") return init();
    if (!protocol_.initialized_) {
      return replier_.fail(refuse("UNINITIALIZED", "the first request must be init").error());
    }
    for (const auto& [name, handler] : handlers()) {
      if (name == type) return handler(*this);
    }
    std::vector<std::string_view> names{"init"};
    for (const Handler& handler : handlers()) names.push_back(handler.type);
    malformed("MESSAGE", offstage::detail::unknown_name("request type", type, names));
  }

 private:
  struct Handler {
    std::string_view type;
    void (*serve)(Call&);
  };

  /// Of every type but `init`.
  static std::span<const Handler> handlers();

  struct Replier {
    Protocol* protocol;
    Json reply;

    void succeed(Json result, std::span<const std::byte> data = {}) {
      reply["result"] = std::move(result);
      protocol->send_(std::move(reply), data);
    }

    void succeed() { protocol->send_(std::move(reply), {}); }

    void fail(const Error& error) {
      reply["error"] = error.detail.empty() ? "CORE_ERROR" : error.detail;
      reply["detail"] = error.message;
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
      if (protocol->engine_->client_publishes()) descriptor["key"] = array.key;
      return descriptor;
    }
  };

  /// Removes a field, so that those that are left are the unknown ones.
  Json take(const char* name) {
    const auto found = fields_.find(name);
    if (found == fields_.end()) {
      absent_.emplace_back(name);
      return {};
    }
    Json value = std::move(*found);
    fields_.erase(found);
    return value;
  }
  std::uint32_t u32(const char* name) { return to_u32(take(name)); }
  bool flag(const char* name) { return is_truthy(take(name)); }
  std::string string(const char* name) {
    Json value = take(name);
    return value.is_string() ? std::move(value.get_ref<std::string&>()) : "";
  }

  /// Once all are taken: fails if an unknown field looks like one that has taken its default.
  Result<void> check_spelling() const {
    for (const auto& [given, value] : fields_.get_ref<const Json::object_t&>()) {
      for (const std::string_view name : absent_) {
        if (value.is_null() || !resembles(given, name)) continue;
        return refuse("MESSAGE", "the field " + quote(given) + " may be meant for " + quote(name));
      }
    }
    return {};
  }

  /// `succeed(replier, response)` sends the reply to a success.
  template <class R, class F>
  void submit(R request, F succeed) {
    if (const Result<void> spelt = check_spelling(); !spelt) return fail_in_turn(spelt.error());
    auto reply = [to = std::move(replier_), succeed](const auto& result) mutable {
      const auto sent =
          result.transform([&](const auto&... response) { succeed(to, response...); });
      if (!sent) to.fail(sent.error());
    };
    protocol_.engine_->submit(std::move(request), std::move(reply));
  }

  template <class R>
  void submit(R request) {
    submit(std::move(request),
           [](Replier& to, const auto&... response) { to.succeed(response...); });
  }

  void fail_in_turn(const Error& error) {
    protocol_.engine_->submit(Malformed{error},
                              [to = std::move(replier_)](const Result<void>& result) mutable {
                                to.fail(result.error());
                              });
  }

  /// A misspelt field is the likelier cause, if there is one.
  void malformed(std::string_view code, std::string why) {
    fail_in_turn(check_spelling().error_or(refuse(code, std::move(why)).error()));
  }

  Result<EngineOptions> engine_options() {
    if (protocol_.engine_) return refuse("INIT", "init has been sent already");
    if (!attachments_.canvas) return refuse("INIT", "canvas must be an OffscreenCanvas");
    const std::uint32_t arena_bytes = u32("arenaBytes");
    const bool publishes = flag("publish");
    EngineOptions options{.size = *attachments_.canvas,
                          .surface = attachments_.surface,
                          .on_demand = flag("onDemand"),
                          .keep_picture = flag("keepPicture"),
                          .extended_range = flag("extendedRange"),
                          .baseline = flag("baseline"),
                          .log = protocol_.options_.log,
                          .posts_rows = flag("postRows")};
    auto memory = check_spelling().and_then([&] { return Memory::make(arena_bytes, publishes); });
    if (!memory) return std::unexpected(memory.error());
    options.memory = *std::move(memory);
    options.on_profile = [&send = protocol_.send_](const Profile& profile) {
      send({{"type", "profile"}, {"stats", json_of(profile)}}, {});
    };
    options.on_device_change = [&send = protocol_.send_](const DeviceChange& change) {
      send({{"type", "device"}, {"lost", change.lost}, {"reason", change.reason}}, {});
    };
    return Canvas::check_size(options.size).transform([&] { return std::move(options); });
  }

  void init() {
    Result<EngineOptions> options = engine_options();
    if (!options && protocol_.initialized_) return fail_in_turn(options.error());
    if (!options) return replier_.fail(options.error());
    protocol_.engine_ = std::make_unique<Engine>(protocol_.inbox_, *std::move(options));
    protocol_.engine_->submit(Ready(), [to = std::move(replier_)](Result<DeviceInfo> info) mutable {
      to.protocol->initialized_ = true;
      if (!info) return to.fail(info.error());
      const RowStore& rows = to.protocol->engine_->rows();
      Json result{{"rows", Json::array({to.describe(*rows.find(RowStore::signals))})},
                  {"adapter", info->adapter},
                  {"software", info->software},
                  {"features", info->features},
                  {"limits", info->limits},
                  {"extendedRange", info->extended_range}};
      if (const std::span<std::byte> mailbox = rows.memory().mailbox(); !mailbox.empty()) {
        result["mailbox"] = {{"offset", to.offset_of(mailbox.data())},
                             {"slotBytes", Mailbox::client_end(mailbox).slot_bytes()}};
      }
      to.succeed(std::move(result));
    });
  }

  void create_batch() {
    auto specs = specs_in(take("rows"));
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
    auto names = strings_in(take("names"));
    // No array has an empty name, so this is refused as any wrong list is, and is not held.
    submit(CommitRows{std::move(names).value_or(std::vector<std::string>{""})});
  }

  void create() {
    submit(
        CreateRows{{{string("name"), u32("rows"), u32("stride"), string("format")}}, flag("copy")},
        [](Replier& to, const Created& made) {
          to.succeed({{"rows", to.describe(made.rows[0])}, {"commit", !made.commit.empty()}});
        });
  }

  void allocate() {
    const bool has_count = fields_.contains("count");
    const std::uint32_t count = u32("count");
    submit(AllocateObject{string("name"), has_count ? count : 1, flag("copy")},
           [](Replier& to, const Allocated& made) {
             to.succeed({{"id", made.object.id},
                         {"rows", to.describe(made.object.rows)},
                         {"commit", made.commit}});
           });
  }

  void upload(Size size, std::shared_ptr<const Bitmap> image, std::vector<std::byte> texels) {
    const gpu::Region region{u32("x"),    u32("y"),     size.width,
                             size.height, u32("layer"), u32("mipLevel")};
    auto patches = std::make_shared<UploadTexture::Patches>();
    patches->emplace_back(string("name"), Patch{region, std::move(image), std::move(texels)});
    submit(UploadTexture{Handle(std::move(patches))});
  }

  void upload_image() {
    if (!attachments_.image) return malformed("TEXTURE", "image must be an ImageBitmap");
    const Size size = attachments_.image->size();
    upload(size, std::move(attachments_.image), {});
  }

  void upload_texels() {
    upload({u32("width"), u32("height")}, nullptr, std::move(attachments_.data));
  }

  void read_buffer() {
    submit(ReadBuffer{string("id"), u32("offset"), u32("size")},
           [](Replier& to, const Buffer<std::byte>& bytes) { to.succeed(Json::object(), bytes); });
  }

  void read_picture() {
    submit(ReadPicture(), [](Replier& to, const Picture& picture) {
      to.succeed({{"width", picture.width}, {"height", picture.height}},
                 std::as_bytes(std::span(picture.data)));
    });
  }

  void get_counters() {
    submit(GetCounters(), [](Replier& to, const Counters& all) { to.succeed(json_of(all)); });
  }

  Protocol& protocol_;
  Json fields_;
  Attachments attachments_;
  Replier replier_;
  std::vector<std::string_view> absent_;
};

std::span<const Protocol::Call::Handler> Protocol::Call::handlers() {
  static constexpr auto all = std::to_array<Handler>({
      {"create-rows", [](Call& c) { c.create(); }},
      {"create-rows-batch", [](Call& c) { c.create_batch(); }},
      {"commit-rows", [](Call& c) { c.commit(); }},
      {"delete-rows", [](Call& c) { c.submit(DeleteRows{c.string("name")}); }},
      {"allocate-object", [](Call& c) { c.allocate(); }},
      {"delete-object", [](Call& c) { c.submit(DeleteObject{c.string("name"), c.u32("id")}); }},
      {"sync-rows",
       [](Call& c) { c.submit(SyncRows{c.string("name"), c.u32("first"), c.u32("count")}); }},
      {"compile-graph", [](Call& c) { c.submit(CompileGraph{c.string("serialized")}); }},
      {"switch-loadout",
       [](Call& c) { c.submit(SwitchLoadout{c.string("id"), c.string("serialized")}); }},
      {"delete-graph", [](Call& c) { c.submit(DeleteGraph{c.string("id")}); }},
      {"describe-graph", [](Call& c) { c.submit(DescribeGraph{c.string("id")}); }},
      {"upload-texture", [](Call& c) { c.upload_image(); }},
      {"upload-texels", [](Call& c) { c.upload_texels(); }},
      {"delete-texture", [](Call& c) { c.submit(DeleteTexture{c.string("name")}); }},
      {"play", [](Call& c) { c.submit(SetPlaying{true}); }},
      {"pause", [](Call& c) { c.submit(SetPlaying{false}); }},
      {"set-fps", [](Call& c) { c.submit(SetFps{c.u32("fps")}); }},
      {"set-profiler", [](Call& c) { c.submit(SetProfiler{c.flag("enabled")}); }},
      {"set-visible", [](Call& c) { c.submit(SetVisible{c.flag("visible")}); }},
      {"resize", [](Call& c) { c.submit(Resize{{c.u32("width"), c.u32("height")}}); }},
      {"draw-frame", [](Call& c) { c.submit(DrawFrame()); }},
      {"read-picture", [](Call& c) { c.read_picture(); }},
      {"read-buffer", [](Call& c) { c.read_buffer(); }},
      {"get-counters", [](Call& c) { c.get_counters(); }},
      {"lose-device", [](Call& c) { c.submit(LoseDevice()); }},
  });
  return all;
}

Protocol::Protocol(const Inbox& inbox, Send send, ProtocolOptions options)
    : inbox_(inbox), send_(std::move(send)), options_(std::move(options)) {}

Protocol::~Protocol() = default;

void Protocol::receive(Json message, Attachments attachments) {
  Call(*this, std::move(message), std::move(attachments)).serve();
}

std::span<std::byte> Protocol::buffer() const {
  return engine_ ? engine_->rows().memory().arena() : std::span<std::byte>();
}

EngineState Protocol::state() const {
  const Stage& stage = engine_->stage();
  const FrameClock& clock = engine_->clock();
  return {stage.size(),       clock.ticks(),      stage.counters().frames,
          clock.is_running(), engine_->is_busy(), !stage.loss().empty()};
}

std::span<std::byte> Protocol::mark_rows(std::uint32_t key, std::uint32_t offset,
                                         std::uint32_t bytes) {
  return engine_->mark_rows({key, offset, bytes});
}

void Protocol::ask_for_frame() { engine_->rows().memory().signal(Lane::rows_dirty) = 1; }

Job<Picture> Protocol::read_picture() { return engine_->read_picture_now(); }

bool Protocol::animation_frame() { return engine_ && engine_->animation_frame(); }

Milliseconds Protocol::poll() { return engine_ ? engine_->poll() : forever; }

}  // namespace offstage::render::detail
