// A ledger as JSON and as text.
#pragma once

#include <dapsim/cli/options/setup.hpp>
#include <dapsim/mlp/net/memory_plan.hpp>
#include <dapsim/study/text.hpp>

namespace dapsim::cli {

/// The keys that every command has if it ran the machine: cycles, machine_seconds, by_primitive and so on.
void add_run(Json& json, const Setup& setup, const Ledger& ledger);

/// Of a tally that has been rounded.
Json by_cause(const Tally& tally);
/// Such as "1.20 ms (12,000 cycles)".
std::string machine_time(const Machine& machine, Cycles cycles);
std::string primitive_table(const Tally& tally);

/// Rows for the work of the products and for memory, with their keys.
void add_work(Table& table, Json& json, const Machine& machine, const Ledger& ledger);
void add_memory(Table& table, Json& json, const Machine& machine, const Ledger& ledger,
                const MemoryPlan& plan);

}  // namespace dapsim::cli
