#include "jobs/worker.hpp"
#include "kernels/tensors.hpp"
#include "pinn/training.hpp"

int main() {
  using namespace mesolith;
  return jobs::serve([](jobs::Parent& parent) {
    // The device is settled first, so that a missing GPU is reported before the FEM has run.
    const model::Device device = kernels::choose_device(parent.receive<model::Device>());
    parent.send(device);
    // Each message is announced by whether training has finished.
    const auto pass_on = [&](const model::Checkpoint& checkpoint) {
      parent.send(false);
      parent.send(checkpoint);
    };
    while (true) {
      const model::TrainingResult result =
          pinn::train(parent.receive<model::TrainingRequest>(), device, pass_on);
      parent.send(true);
      parent.send(result);
    }
  });
}
