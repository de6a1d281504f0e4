#include "offstage/mpi.hpp"

#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "hub.hpp"
#include "platform/system.hpp"
#include "worker_rank.hpp"

namespace offstage::mpi {
namespace {

class RankPort final : public Port {
 public:
  explicit RankPort(std::shared_ptr<Hub> hub) : hub_(std::move(hub)) {}
  RankPort(const RankPort&) = delete;
  RankPort& operator=(const RankPort&) = delete;
  ~RankPort() override { terminate(Milliseconds(0)); }

  void start(PortOwner& owner) override { hub_->start(port_, owner); }
  void notify() override { hub_->notify(port_); }
  void kill() override { hub_->kill(port_); }
  void terminate(Milliseconds grace) override { hub_->terminate(port_, grace); }

 private:
  const std::shared_ptr<Hub> hub_;
  Hub::PortState port_;
};

/// As `mpirun`, or Slurm's `srun`, tells it to each process.
std::optional<std::string_view> launched_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it only reads
    if (const char* rank = std::getenv(name)) return rank;
  }
  return std::nullopt;
}

int ask(const OpenMpi& mpi, auto call, auto... arguments) {
  int answer = 0;
  mpi.check(call(arguments..., &answer));
  return answer;
}

/// This process's place in a communicator that can be a cluster.
struct Place {
  OpenMpi mpi;
  Communicator communicator;
  int rank;
  int workers;
};

Result<Place> place_in(const OpenMpi& mpi, Communicator communicator) {
  if (ask(mpi, mpi.initialized) == 0 || ask(mpi, mpi.finalized) != 0) {
    return failure(ErrorCode::unavailable, "MPI has not been started, or has ended");
  }
  if (ask(mpi, mpi.query_thread) < OpenMpi::thread_serialized) {
    return failure(ErrorCode::unavailable,
                   "MPI must be started by MPI_Init_thread, with MPI_THREAD_SERIALIZED or more");
  }
  const int size = ask(mpi, mpi.comm_size, communicator);
  if (size < 2) {
    return failure(ErrorCode::unavailable,
                   "there is only one MPI rank, and rank 0 runs no tasks: start 2 or more");
  }
  return Place{mpi, communicator, ask(mpi, mpi.comm_rank, communicator), size - 1};
}

Result<Place> place_as(bool is_owner, Communicator communicator) {
  auto place = OpenMpi::load().and_then([&](auto mpi) { return place_in(mpi, communicator); });
  if (!place || (place->rank == 0) == is_owner) return place;
  return failure("rank 0 must call mpi::own, and each other rank mpi::serve");
}

Cluster own_ranks(const Place& place, bool ends_mpi) {
  const auto end = [mpi = place.mpi, ends_mpi](const Hub* hub) {
    delete hub;
    if (ends_mpi) mpi.check(mpi.finalize());
  };
  const int size = place.workers;
  const std::shared_ptr<Hub> hub(new Hub(place.mpi, place.communicator, size), end);
  const auto make_port = [hub, size](int index) {
    if (index < size) return std::make_unique<RankPort>(hub);
    throw std::invalid_argument("offstage::Pool: it has more workers than the cluster's " +
                                std::to_string(size) + ": set `workers` to Cluster::size");
  };
  return {ports(make_port), size};
}

bool serve_owner(const Place& place, const Registry& registry, const Log& log) {
  Link link(place.mpi, place.communicator);
  return serve_rank(link, place.rank, registry, log);
}

}  // namespace

Result<Cluster> serve_if_worker(const Registry& registry, const Log& log) {
  if (!launched_rank()) {
    return failure(ErrorCode::unavailable,
                   "this program is no MPI rank: start it with mpirun, as in `mpirun -n 9 ...`");
  }
  const Result<OpenMpi> mpi = OpenMpi::load();
  if (!mpi) return Unexpected(mpi.error());
  const bool starts_mpi = ask(*mpi, mpi->initialized) == 0;
  if (starts_mpi) {
    // With more ranks than cores, each poll would first give a busy task a whole time slice.
    set_default("OMPI_MCA_mpi_yield_when_idle", "0");
    start_without_signals(
        [&] { ask(*mpi, mpi->init_thread, nullptr, nullptr, OpenMpi::thread_serialized); });
  }
  const Result<Place> place = place_in(*mpi, mpi->world);
  if (!place) {
    if (starts_mpi) mpi->check(mpi->finalize());
    return Unexpected(place.error());
  }
  if (place->rank == 0) return own_ranks(*place, starts_mpi);

  const bool has_stopped = serve_owner(*place, registry, log);
  mpi->check(mpi->finalize());
  // The job's status is rank 0's. A task that is still running must not see statics destroyed.
  if (has_stopped) std::exit(0);  // NOLINT(concurrency-mt-unsafe): as the return from main
  std::_Exit(0);
}

Result<Cluster> own(Communicator communicator) {
  return place_as(true, communicator).transform([](const Place& at) {
    return own_ranks(at, false);
  });
}

Result<void> serve(Communicator communicator, const Registry& registry, const Log& log) {
  return place_as(false, communicator).transform([&](const Place& at) {
    serve_owner(at, registry, log);
  });
}

bool is_launched_as_worker() { return launched_rank().value_or("0") != "0"; }

}  // namespace offstage::mpi
