// The cluster, through MPI. All that ranks say goes through one collective, which also carries failures,
// so a rank that fails at any point meets the others at their next exchange, and none is left waiting.
#include <mpi.h>

#include <algorithm>
#include <thread>

#include <sched.h>

#include <dapsim/cli/cluster/cluster.hpp>

namespace dapsim::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// How long a rank that has failed waits for the others, which may be deep in restarts of their own.
constexpr std::chrono::seconds patience{10};

/// MPI's own wait spins, which would take a core from the ranks that are still at work.
bool completes_by(MPI_Request& request, Clock::time_point deadline) {
  const Clock::time_point began = Clock::now();
  for (Clock::time_point now = began; now < deadline; now = Clock::now()) {
    int done = 0;
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done != 0) return true;
    // Sleeping for a hundredth of the wait so far adds no more than that to it.
    if (now - began > std::chrono::milliseconds(1))
      std::this_thread::sleep_for(
          std::min<Clock::duration>((now - began) / 100, std::chrono::milliseconds(5)));
  }
  return false;
}

/// mpirun binds a rank to a core, a socket or nothing, according to their number.
Index fair_share_of_cores(MPI_Comm host) {
  cpu_set_t mine;
  CPU_ZERO(&mine);
  sched_getaffinity(0, sizeof mine, &mine);
  int neighbours = 0;
  MPI_Comm_size(host, &neighbours);
  std::vector<cpu_set_t> all(static_cast<Index>(neighbours));
  MPI_Allgather(&mine, sizeof mine, MPI_BYTE, all.data(), sizeof mine, MPI_BYTE, host);
  int sharers = 0;
  for (cpu_set_t& theirs : all) {
    CPU_AND(&theirs, &theirs, &mine);
    if (CPU_COUNT(&theirs) > 0) ++sharers;
  }
  return static_cast<Index>(std::max(1, CPU_COUNT(&mine) / std::max(1, sharers)));
}

/// An error within MPI, such as a lost connection, ends the job: that is its default.
class MpiCluster : public Cluster {
 public:
  MpiCluster() {
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
    MPI_Comm host = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_rank(host, &rank_on_host_);
    cores_ = fair_share_of_cores(host);
    MPI_Comm_free(&host);
  }
  ~MpiCluster() override { MPI_Finalize(); }
  MpiCluster(const MpiCluster&) = delete;
  MpiCluster& operator=(const MpiCluster&) = delete;

  Index rank() const override { return static_cast<Index>(rank_); }
  Index size() const override { return static_cast<Index>(size_); }
  Index cores() const override { return cores_; }
  Index rank_on_host() const override { return static_cast<Index>(rank_on_host_); }

  std::vector<Packet> exchange(std::vector<Packet> to_each) override {
    swap_packets(to_each, Purpose::work);
    if (failure_) throw RunError(failure_->message);
    return to_each;
  }

  std::optional<Exit> finish(const Exit& mine) override {
    if (failure_) return failure_;
    std::vector<Packet> packets(size());
    for (Packet& packet : packets) put_exit(packet, mine);
    if (!swap_packets(packets, mine.status == 0 ? Purpose::success : Purpose::failure)) return std::nullopt;
    return failure_.value_or(Exit{});
  }

  void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

 private:
  enum class Purpose : std::uint8_t { work, success, failure };
  struct Header {
    Index bytes;
    Purpose purpose;
  };

  void put_exit(Packet& packet, const Exit& exit) const {
    packet.put(exit.status, (rank_ == 0 ? "" : "rank " + std::to_string(rank_) + ": ") + exit.message);
  }

  /// Replaces the packets for each rank by those from each, unless this rank has failed and tires of waiting.
  bool swap_packets(std::vector<Packet>& packets, Purpose purpose) {
    sent_.clear();
    for (const Packet& packet : packets) sent_.push_back({packet.bytes.size(), purpose});
    received_.resize(size());
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Ialltoall(sent_.data(), sizeof(Header), MPI_BYTE, received_.data(), sizeof(Header), MPI_BYTE,
                  MPI_COMM_WORLD, &request);
    if (!completes_by(request,
                      purpose == Purpose::failure ? Clock::now() + patience : Clock::time_point::max()))
      return false;
    packets = deliver(packets);

    const auto failed = std::ranges::find(received_, Purpose::failure, &Header::purpose);
    if (failed != received_.end()) {
      Exit& exit = failure_.emplace();
      packets[static_cast<Index>(failed - received_.begin())].take(exit.status, exit.message);
    } else if (std::ranges::count(received_, purpose, &Header::purpose) != size_) {
      failure_ = {2, "some ranks finished before the others: give every rank the same arguments and files"};
    }
    return true;
  }

  std::vector<Packet> deliver(std::vector<Packet>& outgoing) {
    std::vector<Packet> incoming(size());
    std::vector<MPI_Request> requests;
    const auto post = [&](auto operation, std::vector<std::byte>& bytes, Index peer) {
      constexpr Index piece = Index{1} << 30U;  // MPI counts in an int
      for (Index at = 0; at < bytes.size(); at += piece) {
        operation(&bytes[at], static_cast<int>(std::min(piece, bytes.size() - at)), MPI_BYTE,
                  static_cast<int>(peer), 0, MPI_COMM_WORLD, &requests.emplace_back());
      }
    };
    incoming[rank()] = std::move(outgoing[rank()]);
    for (Index peer = 0; peer < size(); ++peer) {
      if (peer == rank()) continue;
      incoming[peer].bytes.resize(received_[peer].bytes);
      post(MPI_Irecv, incoming[peer].bytes, peer);
      post(MPI_Isend, outgoing[peer].bytes, peer);
    }
    MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
    return incoming;
  }

  int rank_ = 0;
  int size_ = 0;
  int rank_on_host_ = 0;
  Index cores_ = 1;
  std::vector<Header> sent_, received_;  ///< they must outlive a request that is given up
  std::optional<Exit> failure_;
};

}  // namespace

Cluster* dapsim_join_cluster() { return new MpiCluster; }

}  // namespace dapsim::cli
