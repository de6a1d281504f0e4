#include "service/service_link.hpp"

#include "job/inbox_core.hpp"
#include "job/state.hpp"
#include "offstage/detail/boxed_slot.hpp"
#include "offstage/detail/describe_task.hpp"
#include "offstage/detail/wire/codec.hpp"
#include "port/job_values.hpp"
#include "wire/envelope.hpp"

namespace offstage::detail {
namespace {

constexpr TaskInfo encoded_event = describe_run<Message, Message>("event", nullptr);

}  // namespace

void ServiceLink::post_event(Draft event) {
  JobRecord& record = *event;
  record.home = &home_;
  record.holds = Holds::response;
  store_callback<void>(record, [this, &record](const Result<void>&) { dispatch(record); });
  mark_finished(record);
  event.forget();
  home_.inbox().post(record);
}

void ServiceLink::post_encoded_event(Message message) {
  post_event(with_request(foreign_draft(encoded_event), std::move(message)));
}

void ServiceLink::subscribe(const TaskInfo& event, std::function<void(void* event)> callback) {
  home_.has_events = true;
  subscribers_[event.name] = {&event, std::make_shared<decltype(callback)>(std::move(callback))};
}

std::optional<ServiceLink::Subscriber> ServiceLink::subscriber_for(std::string_view name,
                                                                   std::int64_t version,
                                                                   std::string_view schema) {
  const auto found = subscribers_.find(name);
  if (found == subscribers_.end()) return std::nullopt;
  const TaskInfo& wanted = *found->second.event;
  if (wanted.version == version && (schema.empty() || schema == schemas_.of(wanted))) {
    return found->second;
  }
  environment_.warn("the event " + std::string(name) + " was dropped: version mismatch");
  return std::nullopt;
}

void ServiceLink::dispatch(JobRecord& event) {
  const TaskInfo& sent = *event.task;
  if (&sent == &encoded_event) return dispatch_encoded(*static_cast<Message*>(event.room()));
  const auto subscriber = subscriber_for(sent.name, sent.version, schemas_.of(sent));
  if (!subscriber) return;
  if (subscriber->event->response.is_same_type(sent.response)) {
    return (*subscriber->callback)(event.room());
  }
  BoxedSlot box(*subscriber->event);
  const auto error = JobValues::convert(event.slot(), box.slot(), Holds::response);
  if (error) return environment_.warn("an event was dropped: " + error->message);
  (*subscriber->callback)(box.slot().room);
}

void ServiceLink::dispatch_encoded(Message& message) {
  const auto sent = std::get<envelope::Event>(envelope::read(message.bytes).value());
  const auto subscriber = subscriber_for(sent.name, sent.version, sent.schema);
  if (!subscriber) return;
  BoxedSlot box(*subscriber->event);
  const Slot slot = box.slot();
  slot.construct(Holds::request);
  const auto decoded =
      decode(slot.task.request.type(), sent.payload, message.attachments, nullptr, slot.room);
  if (decoded) return (*subscriber->callback)(slot.room);
  environment_.warn("an event was dropped: " + in_payload_of(sent.name, decoded.error()).message);
}

}  // namespace offstage::detail
