#include "render/session.hpp"

#include <SDL3/SDL_events.h>

#include <algorithm>
#include <format>

#include "offstage/detail/text.hpp"
#include "offstage/render/detail/native.hpp"

namespace offstage::cli::script {
namespace {

/// How soon a closed window is noticed.
constexpr Milliseconds longest_sleep{10};

std::string string_in(const Json& object, const char* name) {
  const auto found = object.find(name);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

Json result_of(const std::string& type, const Json& reply) {
  if (!reply.contains("error")) return reply.value("result", Json());
  throw Broken(std::format("{} failed with {}: {}", type, string_in(reply, "error"),
                           string_in(reply, "detail")));
}

}  // namespace

Session::Session(const Script& script, render::SdlWindow* window)
    : window_(window), protocol_(inbox_, [this](Json message, auto /*data*/) {
        arrivals_.push_back(std::move(message));
      }) {
  const RequestId init =
      post({{"type", "init"},
            {"arenaBytes", script.arena_bytes},
            {"onDemand", script.on_demand},
            {"keepPicture", true}},
           {script.canvas, window ? render::detail::surface_of(window->handle()) : nullptr});
  result_of("init", await(init).message);
}

Session::RequestId Session::post(Json message, render::detail::Attachments attachments, bool hold) {
  const RequestId id = sent_.size();
  sent_.push_back({string_in(message, "type"), string_in(message, "name"), hold});
  if (sent_.back().type == "lose-device") ++losses_asked_for_;
  message["request"] = id;
  loop_.note_request();
  protocol_.receive(std::move(message), std::move(attachments));
  take_arrivals();
  return id;
}

void Session::take_arrivals() {
  while (!arrivals_.empty()) {
    Json arrival = std::move(arrivals_.front());
    arrivals_.pop_front();
    take(std::move(arrival));
  }
}

Session::RequestId Session::send(const Request& request) {
  Json message = request.message;
  if (request.graph) message["serialized"] = *request.graph;
  render::detail::Attachments attachments;
  if (const auto& image = request.image) {
    attachments.image = render::detail::bitmap_of({image->width, image->height}, image->data);
  }
  return post(std::move(message), std::move(attachments), request.hold);
}

void Session::take(Json message) {
  if (!message.contains("request")) {
    if (message["type"] == "profile") profile_ = std::move(message["stats"]);
    if (message["type"] == "device" && message["lost"] == true) {
      if (losses_asked_for_ == 0) {
        loss_ = string_in(message, "reason");
      } else {
        --losses_asked_for_;
      }
    }
    return;
  }
  const RequestId id = message["request"];
  Sent& request = sent_[id];
  const Json& reply = request.reply.emplace(std::move(message), replies_++).message;
  if (reply.contains("error")) return;
  if (request.type == "delete-rows") arrays_.erase(request.name);
  if (request.type == "commit-rows") {
    moves_.clear();
    holder_.reset();
  }
  if (request.type == "resize" && window_ != nullptr) {
    const render::Size size = protocol_.state().size;
    SDL_SetWindowSize(window_->raw(), static_cast<int>(size.width), static_cast<int>(size.height));
  }
  if (reply.contains("result") && reply["result"].contains("rows"))
    follow_rows(id, reply["result"]);
}

void Session::follow_rows(RequestId request, const Json& result) {
  const Json& rows = result["rows"];
  Json moved = result.value("commit", Json(false));
  if (moved.is_boolean()) moved = moved == true ? Json::array({rows["name"]}) : Json::array();
  for (const Json& name : moved) moves_[name] = arrays_[name].bytes;
  for (const Json& array : rows.is_array() ? rows : Json::array({rows})) {
    arrays_[array["name"]] = {protocol_.buffer().subspan(array["offset"], array["bytes"]),
                              array["stride"], array["format"]};
  }
  if (moved.empty()) return;
  if (sent_[request].hold) {
    holder_ = request;
  } else {
    sent_[request].commit = commit();
  }
}

Session::RequestId Session::commit() {
  Json names = Json::array();
  for (const auto& [name, old] : moves_) {
    std::ranges::copy(old, arrays_[name].bytes.begin());
    names.push_back(name);
  }
  return post({{"type", "commit-rows"}, {"names", std::move(names)}});
}

void Session::commit_held() { result_of("commit-rows", await(commit()).message); }

const Session::Reply* Session::reply_to(RequestId request) const {
  return sent_[request].reply ? &*sent_[request].reply : nullptr;
}

const Session::Reply& Session::await(RequestId request) {
  const Sent& sent = sent_[request];
  run_until([&] {
    if (!sent.reply && holder_ && *holder_ < request && sent.type != "commit-rows") {
      throw Broken("the worker holds the request until a commit step ends the move");
    }
    return sent.reply.has_value();
  });
  if (sent.commit) result_of("commit-rows", await(*sent.commit).message);
  return *sent.reply;
}

Json Session::call(Json message) {
  const RequestId id = post(std::move(message));
  return result_of(sent_[id].type, await(id).message);
}

const Session::Array& Session::array(const std::string& name) const {
  if (const auto found = arrays_.find(name); found != arrays_.end()) return found->second;
  std::vector<std::string_view> names;
  names.reserve(arrays_.size());
  for (const auto& known : arrays_) names.push_back(known.first);
  throw Broken(detail::unknown_name("array", name, names));
}

bool Session::is_ticking() const { return protocol_.state().is_ticking; }

bool Session::run_frames() {
  const std::uint64_t frames = protocol_.state().frames;
  const std::uint32_t ticks = protocol_.state().ticks;
  protocol_.ask_for_frame();
  run_until([&] {
    if (!is_ticking() && !protocol_.state().is_busy) {
      throw Broken("no frame comes, since the worker is paused or hidden");
    }
    return protocol_.state().ticks - ticks >= 3;
  });
  return protocol_.state().frames != frames;
}

render::Picture Session::picture() {
  Job<render::Picture> reading = protocol_.read_picture();
  run_until([&] { return reading.settled(); });
  Result<render::Picture> picture = reading.get();
  if (!picture) throw Broken("cannot read the canvas: " + picture.error().message);
  return *std::move(picture);
}

Json Session::next_profile() {
  profile_.reset();
  run_until([&] {
    if (!profile_ && !run_frames()) throw Broken("no frame is drawn, so none is profiled");
    return profile_.has_value();
  });
  return *profile_;
}

Milliseconds Session::step() {
  for (SDL_Event event; window_ != nullptr && SDL_PollEvent(&event);) {
    closed_ = closed_ || event.type == SDL_EVENT_QUIT;
  }
  inbox_.pump();
  const Milliseconds wait = loop_.step(*protocol_.engine());
  take_arrivals();
  return std::min(wait, longest_sleep);
}

void Session::run_until(const std::function<bool()>& done) {
  for (Milliseconds wait{0};; wait = step()) {
    if (loss_) throw Broken("the device was lost: " + *std::exchange(loss_, {}));
    // Word of a loss comes a turn after the loss.
    if (done() && (protocol_.engine() == nullptr || !protocol_.state().is_lost)) return;
    if (closed_) throw Broken("the window was closed");
    inbox_.wait(wait);
  }
}

void Session::run_for(Milliseconds time) {
  const double end = steady_milliseconds() + time.count();
  run_until([&] { return steady_milliseconds() >= end; });
}

bool Session::run_while_open() {
  inbox_.wait(step());
  return !closed_;
}

}  // namespace offstage::cli::script
