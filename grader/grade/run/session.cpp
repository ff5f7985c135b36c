#include "grade/run/session.hpp"

#include <fmt/core.h>

#include "base/fault.hpp"
#include "base/text.hpp"
#include "base/variables.hpp"
#include "grade/advice/advice.hpp"
#include "grade/run/host_lines.hpp"

namespace warplab {

namespace {

const sim::VectorUnit& chosen_vector_unit() {
  const std::string wanted = variable_or("WARPLAB_VECTORS");
  std::vector<std::string_view> names;
  for (const sim::VectorUnit* unit : sim::vector_units()) {
    if (wanted.empty() || unit->name == wanted) return *unit;
    names.emplace_back(unit->name);
  }
  throw Fault(fmt::format("WARPLAB_VECTORS is '{}', but this processor has only: {}", wanted,
                          join_with(names, ", ")));
}

// On a card this is ptxas's job, which a build for the simulator does not run.
void check_constant_memory(const sim::Program& program) {
  if (program.constant_bytes() <= sim::kConstantBytes) return;
  throw LoadFailure{
      {.kind = Kind::kBuild,
       .message = fmt::format("the __constant__ variables take {} bytes, and a card has {}",
                              program.constant_bytes(), sim::kConstantBytes),
       .explanation = "Keep a larger table in a __device__ variable."}};
}

}  // namespace

class Session::ProcessChannel final : public sim::Channel {
 public:
  explicit ProcessChannel(Process& process) : process_(process) {}
  bool receive(std::span<std::byte> bytes) override { return process_.receive(bytes); }
  bool send(std::span<const std::byte> bytes, int descriptor) override {
    return process_.send(bytes, descriptor);
  }

 private:
  Process& process_;
};

Session::Session(const SimulatorBuild& build, SessionSetup setup) : limits_(setup.command.limits) {
  try {
    const auto load = [&](const std::vector<std::string>& ptx, bool optimised) {
      return std::make_unique<sim::Program>(
          ptx, sim::ProgramOptions{setup.warp_size, optimised, build.name_source});
    };
    if (setup.code == Code::kAsWritten) checked_ = load(build.ptx, false);
    if (setup.code == Code::kOptimised) checked_ = load(build.optimised_ptx, true);
    if (setup.measures) optimised_ = load(build.optimised_ptx, true);
    if (checked_) check_constant_memory(*checked_);
    setup.device.checked = checked_.get();
    setup.device.optimised = optimised_.get();
    setup.device.spec = build.device;
    if (setup.has_one_multiprocessor) setup.device.spec.multiprocessors = 1;
    setup.device.vector_unit = &chosen_vector_unit();
    setup.device.locate = make_host_locator(build);
    device_ = std::make_unique<sim::Device>(setup.device);
  } catch (const ptx::Error& error) {
    throw LoadFailure{
        {.kind = Kind::kBuild,
         .message = fmt::format("the device code is not valid PTX ({})", error.what()),
         .explanation = "Is there a mistake in an asm statement?"}};
  } catch (const std::bad_alloc&) {
    throw LoadFailure{{.kind = Kind::kCrash,
                       .message = fmt::format(
                           "the __device__ variables take more than the simulated device's {} MiB",
                           setup.device.limits.device_bytes >> 20)}};
  }

  Command& command = setup.command;
  command.arguments.insert(command.arguments.begin(), build.executable.string());
  command.role = Command::kSimulatorHost;
  command.has_channel = true;
  process_ = std::make_unique<Process>(command);
  channel_ = std::make_unique<ProcessChannel>(*process_);
  server_ = std::make_unique<sim::Server>(*device_, *channel_);
}

Session::Ending Session::finish(sim::Server::Pause pause, bool exit_is_early) {
  // Without its socket, a process that waits for a reply flushes its output and exits.
  Ending ending{process_->wait(), advice::with_advice(device_->findings().collect())};
  const bool ended_badly = ending.outcome.end != Outcome::kExited || exit_is_early;
  if (pause != sim::Server::kClosed || !ended_badly) return ending;

  const std::optional<sim::FatalSignal>& signal = server_->fatal_signal();
  if (signal && signal->explained) return ending;
  Finding early = explain_early_end(ending.outcome, limits_);
  if (signal) device_->findings().cite(early, signal->call);
  ending.findings.insert(ending.findings.begin(), std::move(early));
  return ending;
}

}  // namespace warplab
