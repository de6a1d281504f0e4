#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "offstage/render/rows.hpp"
#include "rows/arena.hpp"
#include "rows/mailbox.hpp"
#include "rows/memory.hpp"

namespace offstage::render::detail {

struct Descriptor {
  std::string name{};
  std::uint32_t rows = 0;
  std::uint32_t stride = 0;
  std::string format{};
  /// Within the arena.
  std::uint32_t offset = 0;
  /// What the mailbox calls it. It is never used again.
  std::uint32_t key = 0;

  std::uint32_t bytes() const { return rows * stride; }
  bool operator==(const Descriptor&) const = default;
};

struct Object {
  std::uint32_t id = 0;
  Descriptor rows{};
};

/// The named arrays of the arena, their staged moves and their objects. It fails with the
/// protocol's codes.
class RowStore {
 public:
  static constexpr std::string_view signals = "signals";

  explicit RowStore(std::shared_ptr<Memory> memory);

  const Memory& memory() const { return *memory_; }

  /// As frames see it, so before any staged move. The address holds until it is deleted.
  const Descriptor* find(std::string_view name) const;
  Result<const Descriptor*> require(std::string_view name) const;
  /// Good until the next call.
  std::span<const std::byte> contents(const Descriptor& array);

  /// Creates or grows each in turn. A failure drops the moves that have been staged.
  Result<std::vector<Descriptor>> create(std::span<const RowsSpec> specs);
  Result<void> erase(std::string_view name);
  Result<Object> allocate_object(std::string_view name, std::uint32_t count);
  /// The rows that an array needs for one more object. It may pass what ids can number.
  std::uint64_t rows_with_object(const Descriptor& array, std::uint32_t count) const;
  Result<void> delete_object(std::string_view name, std::uint32_t id, bool zeroes = true);

  /// The arrays whose moves await a commit.
  const std::vector<std::string>& staged() const { return staged_; }
  Result<void> commit(std::vector<std::string> names);
  /// Does the client's part of every staged move, and commits.
  void copy_and_commit();

  /// The arrays that frames now see with more rows than at the last call.
  std::vector<const Descriptor*> take_grown();

  /// Applies the newest publication, and calls `changed(array, offset, bytes)` for each part of it.
  bool receive(auto&& changed) {
    return mailbox_.take([&](const Mailbox::Header& header, std::span<const std::byte> bytes) {
      if (const Descriptor* const array = apply(header, bytes)) {
        changed(*array, header.offset, bytes);
      }
    });
  }

 private:
  struct Array {
    Descriptor now;
    std::optional<Descriptor> moved{};
    std::uint32_t next_id = 0;
    /// The rows of each live object, by its id.
    std::unordered_map<std::uint32_t, std::uint32_t> live{};
    /// The ids that have been released, by their rows and then oldest first.
    std::unordered_map<std::uint32_t, std::vector<std::uint32_t>> released{};

    Descriptor& latest() { return moved ? *moved : now; }
  };

  struct NameHash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  Result<Array*> array_named(std::string_view name);
  Result<Descriptor> create_one(const RowsSpec& spec);
  Result<Descriptor> grow(Array& array, std::uint32_t rows);
  Result<std::uint32_t> place(std::string_view name, std::uint64_t bytes);
  void finish_moves();
  void drop_moves();
  void zero(std::uint32_t offset, std::uint32_t bytes);
  const Descriptor* apply(const Mailbox::Header& header, std::span<const std::byte> bytes);

  std::shared_ptr<Memory> memory_;
  Arena arena_;
  Mailbox mailbox_;
  std::unordered_map<std::string, Array, NameHash, std::equal_to<>> arrays_;
  std::unordered_map<std::uint32_t, const Descriptor*> by_key_;
  std::uint32_t last_key_ = 0;
  std::vector<std::string> staged_;
  std::vector<const Descriptor*> grown_;
  std::array<float, Memory::signals_bytes / 4> signals_copy_{};
};

}  // namespace offstage::render::detail
