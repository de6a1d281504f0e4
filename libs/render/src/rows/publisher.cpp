#include "rows/publisher.hpp"

#include <algorithm>

#include "offstage/job.hpp"

namespace offstage::render::detail {

std::shared_ptr<OwnRows> Publisher::track(const Descriptor& descriptor) {
  std::shared_ptr<OwnRows>& newest = arrays_[descriptor.name];
  if (!newest || newest->descriptor.key < descriptor.key) newest = std::make_shared<OwnRows>();
  const bool is_deleted = newest->descriptor.key > descriptor.key;
  std::shared_ptr<OwnRows> own = is_deleted ? std::make_shared<OwnRows>() : newest;
  if (descriptor.rows > own->descriptor.rows) {
    own->descriptor = descriptor;
    own->bytes.resize(descriptor.bytes());
    own->written.resize(descriptor.rows);
    own->posted.resize(descriptor.rows);
  }
  return own;
}

std::shared_ptr<OwnRows> Publisher::find(std::string_view name) const {
  const auto found = arrays_.find(name);
  return found == arrays_.end() ? nullptr : found->second;
}

void Publisher::forget(const Descriptor& descriptor) {
  const auto found = arrays_.find(descriptor.name);
  if (found != arrays_.end() && found->second->descriptor.key == descriptor.key)
    arrays_.erase(found);
}

void Publisher::publish() {
  if (std::ranges::all_of(arrays_, [](auto& each) { return each.second->written.empty(); })) return;

  // Arrays can outgrow a slot only if the worker has deleted one, and its reply awaits a pump.
  std::size_t most = sizeof(Mailbox::Header);
  for (const auto& [name, own] : arrays_) most += own->bytes.size() + sizeof(Mailbox::Header);
  for (const auto& [name, own] : arrays_) {
    own->is_withheld = most > mailbox_.slot_bytes() && own->unanswered_deletes > 0;
    if (own->is_withheld) own->written.add(own->posted);
  }

  // The slot that this one replaces may never be taken, so this one then carries its rows too.
  // If it is taken meanwhile, they must not come again, over what shaders have written since.
  bool is_posted = false;
  if (mailbox_.is_fresh()) {
    fill_slot();
    is_posted = mailbox_.replace_fresh();
  }
  if (!is_posted) {
    for (const auto& [name, own] : arrays_) own->posted.clear();
    fill_slot();
    mailbox_.post();
  }
  for (const auto& [name, own] : arrays_) {
    if (!own->is_withheld) own->written.clear();
  }
}

void Publisher::fill_slot() {
  std::span<std::byte> rest = mailbox_.slot();
  const auto append = [&](std::span<const std::byte> bytes) {
    if (bytes.size() > rest.size()) offstage::detail::misuse("more rows than the arena holds");
    std::ranges::copy(bytes, rest.begin());
    rest = rest.subspan(bytes.size());
  };
  const auto append_header = [&](const Mailbox::Header& header) {
    append(std::as_bytes(std::span(&header, 1)));
  };

  for (const auto& [name, own] : arrays_) {
    own->posted.add(own->written);
    if (own->posted.empty() || own->is_withheld) continue;
    const Descriptor& array = own->descriptor;
    for (std::uint32_t first = own->posted.find(true, 0, array.rows); first < array.rows;) {
      const std::uint32_t end = own->posted.find(false, first, array.rows);
      const Mailbox::Header header{array.key, first * array.stride, (end - first) * array.stride};
      append_header(header);
      append(std::span(own->bytes).subspan(header.offset, header.bytes));
      first = own->posted.find(true, end, array.rows);
    }
  }
  append_header({});
}

}  // namespace offstage::render::detail
