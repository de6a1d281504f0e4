#pragma once

/// @file
/// Experimental: this may change in the next release.

#include <memory>

#include "offstage/log.hpp"
#include "offstage/registry.hpp"
#include "offstage/result.hpp"
#include "offstage/workers.hpp"

struct ompi_communicator_t;  // NOLINT(readability-identifier-naming): Open MPI's

/// The cluster port. Open MPI's library is loaded by the first of these calls, so a program needs
/// it neither to build nor to start.
namespace offstage::mpi {

/// Open MPI's `MPI_Comm`.
using Communicator = ompi_communicator_t*;

/// Rank 0's hold on the other ranks. Each rank is a worker of one pool at a time.
///
///     const auto cluster = mpi::serve_if_worker(registry<Blur>());
///     Pool pool{cluster->workers, {.workers = cluster->size}};
///
/// The ranks are dismissed once this, each copy of `workers` and each pool on them are gone. That
/// blocks until they have answered, and must happen on the thread that made this.
struct Cluster {
  /// A pool that asks for more than `size` of them throws `std::invalid_argument`.
  Workers workers;
  /// The ranks other than 0.
  int size = 0;
};

/// Call it once, at the top of `main`. It starts MPI. Rank 0 gets the cluster, whose end also ends
/// MPI. Any other rank serves `registry` until then, and exits. It fails if there is no Open MPI,
/// no `mpirun` or no second rank. `log` hears of a worker's failed jobs, and may be null.
Result<Cluster> serve_if_worker(const Registry& registry, const Log& log = log_warnings);

/// For a program that starts and ends MPI itself. Rank 0 of the communicator calls `own` while each
/// of the others calls `serve`. MPI must give `MPI_THREAD_SERIALIZED`, or `MPI_THREAD_MULTIPLE` if
/// rank 0 makes MPI calls of its own while the cluster lasts.
Result<Cluster> own(Communicator communicator);
/// Blocks until the cluster ends. A task that will not stop then is left running on its thread.
Result<void> serve(Communicator communicator, const Registry& registry,
                   const Log& log = log_warnings);

/// Whether a launcher started this program as a rank other than 0. It does not start MPI.
bool is_launched_as_worker();

}  // namespace offstage::mpi
