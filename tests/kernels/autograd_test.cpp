#include <ATen/ATen.h>
#include <torch/csrc/autograd/autograd.h>

#include "tests/support/step_fixture.hpp"

// The losses and the laws are written again here from their equations, in double precision, and LibTorch's
// autograd takes every derivative. Only the points and the moments come from the problem.
namespace mesolith::tests {
namespace {

using at::Tensor;
using kernels::Kind;
using kernels::Rows;
using model::Loss;

Tensor derivative(const Tensor& values, const Tensor& variable) {
  return torch::autograd::grad({values.sum()}, {variable}, {}, true, true)[0];
}

template <class Number>
Tensor row_of(const Number* rows, long row) {
  return at::tensor(at::ArrayRef(rows + row * kernels::tile_points, kernels::tile_points)).to(at::kDouble);
}

class Oracle {
 public:
  Oracle(const model::Surrogate& surrogate, const kernels::Problem& problem,
         const std::vector<float>& parameters)
      : surrogate_(surrogate),
        physics_(surrogate.physics),
        problem_(problem),
        paper_(surrogate.preset == model::Preset::paper),
        parameters_(at::tensor(parameters).to(at::kDouble).requires_grad_()) {
    if (paper_) return;
    const kernels::SparseRows& rows = problem.contraction;
    const Tensor matrix = at::zeros({rows.rows(), problem.expansion.rows()}, at::kDouble);
    auto cells = matrix.accessor<double, 2>();
    for (int row = 0; row < rows.rows(); ++row) {
      for (int i = rows.starts[row]; i < rows.starts[row + 1]; ++i)
        cells[row][rows.entries[i].column] = rows.entries[i].value;
    }
    const Tensor banks =
        matrix.t().mm(parameters_.slice(0, problem.shape.weight_count).view({-1, kernels::feature_count}));
    node_features_ = at::cat(banks.chunk(surrogate.feature_banks), 1);
  }

  pinn::FirstStep first_step() {
    const kernels::View view = kernels::host_view(problem_, nullptr);
    for (int number = 0; number < problem_.tiles_per_step(); ++number) add(task_of(view, 1, number));
    const Tensor result = derivative(total_, parameters_).to(at::kFloat);
    return {{result.data_ptr<float>(), result.data_ptr<float>() + result.numel()}, losses_};
  }

 private:
  struct Side {
    /// A shift of the points: in two directions, and in ln t.
    Tensor shift;
    Tensor c, fronts, mean_fronts, mean, ratio, storage, rate;

    [[nodiscard]] Tensor slope(const Tensor& values, int variable) const {
      return derivative(values, shift).select(1, variable);
    }
  };

  [[nodiscard]] Tensor given(int row) const { return row_of(task_.values, row); }

  [[nodiscard]] Tensor network(Tensor units) const {
    for (int i = 0; i < problem_.shape.layer_count; ++i) {
      const kernels::Layer& layer = problem_.shape.layers[i];
      const Tensor matrix =
          parameters_.slice(0, layer.offset, layer.offset + layer.inputs * layer.output_stride)
              .view({layer.inputs, -1})
              .slice(1, 0, layer.outputs);
      units = (i == 0 ? units : units.tanh()).mm(matrix.slice(0, 0, -1)) + matrix[-1];
    }
    return units;
  }

  void paper_fields(Side& side, const Tensor& own) const {
    std::vector<Tensor> inputs;
    for (int axis = 0; axis < 2; ++axis) {
      const Tensor moved = task_.kind == Kind::interior
                               ? side.shift.select(1, axis)
                               : side.shift.select(1, 0) * given(Rows::place + 2 + axis);
      const model::Point size = physics_.outline.size_mm;
      inputs.push_back(2 * (given(Rows::place + axis) + moved) / (axis == 0 ? size.x : size.y) - 1);
    }
    inputs.push_back(task_.moment->inputs[0].value + task_.moment->inputs[0].slope * side.shift.select(1, 2));
    const Tensor outputs = network(at::stack(inputs, 1));
    side.fronts = side.c = outputs.gather(1, own).squeeze(1);
    side.mean_fronts = side.mean = outputs.select(1, 1);
  }

  void default_fields(Side& side, const Tensor& own, int which) const {
    const kernels::Moment& moment = *task_.moment;
    const auto trend = [&](kernels::Trend t) { return t.value + t.slope * side.shift.select(1, 2); };
    const int channels = task_.kind == Kind::exposed ? 1 : 3;
    // On an interface, each side has one direction, which is the normal.
    const auto direction = [&](int channel) {
      return task_.kind == Kind::interior ? side.shift.select(1, channel - 1)
                                          : side.shift.select(1, 0) * (channel == 1 + which ? 1 : 0);
    };
    Tensor depth = given(Rows::place);
    Tensor features = at::zeros({}, at::kDouble);
    for (int channel = 0; channel < channels; ++channel) {
      const Tensor factor = channel == 0 ? at::ones_like(depth) : direction(channel);
      if (channel > 0) depth = depth + factor * given(Rows::place + channel);
      for (int node = 0; node < 6; ++node) {
        const Tensor nodal = node_features_.index_select(
            0, row_of(task_.nodes, (channel == 0 ? 0 : 6 * which) + node).to(at::kLong));
        features =
            features + (factor * given(Rows::place + channels * (1 + node) + channel)).unsqueeze(1) * nodal;
      }
    }
    std::vector inputs{trend(moment.inputs[0]), 2 - 4 / (1 + trend(moment.scale) * depth)};
    for (int i = 1; i < problem_.shape.moment_inputs; ++i) inputs.push_back(trend(moment.inputs[i]));
    const Tensor outputs = network(
        surrogate_.feature_inputs != 0 ? at::cat({features, at::stack(inputs, 1)}, 1) : at::stack(inputs, 1));

    const auto profile = [](const Tensor& z) { return (-1.1 * z - 0.76 * z * z).exp(); };
    side.fronts = trend(moment.level);
    side.mean_fronts = trend(moment.mean_level);
    for (int i = 0; i < moment.fronts.count; ++i) {
      const kernels::Front& front = moment.fronts.items[i];
      Tensor n = outputs.select(1, 0) + 0.1 * outputs.gather(1, own).squeeze(1);
      if (i < surrogate_.history_fronts + surrogate_.jump_fronts) n = n + outputs.select(1, 4 + i);
      side.fronts = side.fronts + trend(front.height) * profile(trend(front.scale) * depth * n.exp());
      // The mean trains its own output alone, but moves with n in time.
      const Tensor held =
          n.detach() + side.slope(n, 2).detach() * side.shift.select(1, 2) + outputs.select(1, 1);
      side.mean_fronts =
          side.mean_fronts + trend(front.mean_height) * profile(trend(front.scale) * depth * held.exp());
    }
    const auto sum = [&](const auto& corrections) {
      Tensor total = at::zeros_like(depth);
      for (const kernels::Correction& correction : corrections) {
        std::vector<Tensor> weights(8);
        std::ranges::transform(correction.weights, weights.begin(), trend);
        const Tensor bank = features.narrow(1, 8 * correction.bank, 8);
        total = total + ((-(trend(correction.scale) * depth).square() / 2).exp() + trend(correction.floor)) *
                            (at::stack(weights, 1) * bank).sum(1);
      }
      return total;
    };
    side.c = side.fronts + sum(moment.corrections);
    side.mean = side.mean_fronts + sum(moment.past_corrections).detach();
  }

  [[nodiscard]] Side evaluate(int which) const {
    Side side{at::zeros({kernels::tile_points, 3}, at::kDouble).requires_grad_()};
    const Tensor phase = given(Rows::phase + which).to(at::kLong);
    paper_ ? paper_fields(side, 2 + phase.unsqueeze(1)) : default_fields(side, 2 + phase.unsqueeze(1), which);
    const auto by_phase = [&](double first, double second) {
      return at::tensor({first, second}).index_select(0, phase);
    };
    const kernels::Moment& moment = *task_.moment;
    side.ratio = by_phase(1, 3 * moment.itz_factor);
    side.storage = by_phase(1, 1.4);
    const Tensor aluminate = by_phase(physics_.aluminate_shares.of(0), physics_.aluminate_shares.of(1));
    const Tensor left = (-moment.kinetics.depletion * side.mean.detach().clamp_min(0)).exp();
    side.rate = moment.kinetics.rate * aluminate * left;
    if (!physics_.damage.enabled) return side;
    const Tensor reacted = physics_.reaction.aluminate_mol_m3 * aluminate * (1 - left);
    const Tensor strain = (0.18 * side.storage *
                           (physics_.damage.expansion_m3_mol * reacted - physics_.damage.pore_filling) / 3)
                              .clamp_min(1e-4);
    const Tensor cracks = 0.16 * (1 - 1e-4 / strain).pow(2.3) * strain / 0.003;
    side.ratio = side.ratio * (1 + 2 * (1 - (-16.0 / 9 * cracks).exp()));
    return side;
  }

  void log(Loss term, const Tensor& values) {
    losses_[static_cast<int>(term)] += values.sum().item<double>();
  }

  void add_square(Loss term, const Tensor& error, double factor = 1) {
    log(term, weight_ * error.square());
    total_ = total_ + factor * (weight_ * error.square()).sum();
  }

  /// Adds a weak form, given as a function of the test function, and logs it for c (outside − c).
  template <class Form>
  void add_weak(const Form& form) {
    const Tensor weight = weight_ * std::pow(task_.moment->length_mm, 2) / surrogate_.mean_ratio;
    total_ = total_ + (weight * form([](const Tensor& c) { return c; }, true)).sum();
    log(Loss::residual,
        weight * form([&](const Tensor& c) { return c * (task_.moment->outside - c); }, false));
  }

  void add_data(const Side& side) {
    if (task_.targets == nullptr) return;
    add_square(Loss::data, side.c - row_of(task_.targets, 0), problem_.constants.data_weight);
    if (physics_.depleting())
      add_square(Loss::data, side.mean - row_of(task_.targets, 1), problem_.constants.data_weight);
  }

  void add_interior(const Side& side) {
    if (physics_.depleting()) {
      const Tensor residual = side.mean_fronts + side.slope(side.mean_fronts, 2) - side.fronts.detach();
      add_square(Loss::aluminate, residual, paper_ ? 1 : 0);
      if (!paper_) total_ = total_ + (3 * weight_ * residual.detach() * side.mean_fronts).sum();
    }
    const auto bound = [&](const Tensor& w) {
      return physics_.binding.alpha * w /
             (1 + physics_.binding.beta * task_.moment->surface_mol_m3 * w.abs());
    };
    const Tensor capacity = 1 + (bound(side.c + 0.02) - bound(side.c - 0.02)) / 0.04;
    const Tensor sink =
        side.storage * (capacity * side.slope(side.c, 2) + side.rate * side.c) / task_.moment->spread_mm2;
    if (paper_) {
      const Tensor laplacian = side.slope(side.slope(side.c, 0), 0) + side.slope(side.slope(side.c, 1), 1);
      const double tau = physics_.transport.tau_mm2(surrogate_.horizon_days * model::seconds_per_day);
      return add_square(Loss::residual, tau * (sink - side.ratio * laplacian));
    }
    add_weak([&](const auto& test, bool /*trains*/) {
      const Tensor products = derivative(side.c, side.shift).detach() * derivative(test(side.c), side.shift);
      return sink.detach() * test(side.c) + side.ratio * products.slice(1, 0, 2).sum(1);
    });
  }

  void add_interface(const Side& here, const Side& there) {
    const double strength = problem_.constants.interface_weight;
    const double length = task_.moment->length_mm;
    const double scale = paper_ ? 1 : std::sqrt(length);
    const Tensor jump = here.c - there.c;
    const std::array fluxes{here.ratio * here.slope(here.c, 0), there.ratio * there.slope(there.c, 0)};
    add_square(Loss::interface_value, scale * jump, paper_ ? strength : 0);
    add_square(Loss::interface_flux, scale * length * (fluxes[0] - fluxes[1]), paper_ ? strength : 0);
    if (paper_) return;
    const Tensor flux = given(Rows::flux_share) * fluxes[0] + (1 - given(Rows::flux_share)) * fluxes[1];
    add_weak([&](const auto& test, bool trains) {
      const Tensor consistency = -flux.detach() * (test(here.c) - test(there.c));
      return trains ? consistency + jump.detach() * (flux + strength * given(Rows::penalty) * jump)
                    : consistency;
    });
  }

  void add(const kernels::Task& task) {
    task_ = task;
    weight_ = given(Rows::weight) / (paper_ ? 1 : task.moment->length_mm);
    const Side side = evaluate(0);
    add_data(side);
    if (task.kind == Kind::interior) add_interior(side);
    if (task.kind == Kind::interface) add_interface(side, evaluate(1));
    if (task.kind == Kind::wall) add_square(Loss::boundary, task.moment->length_mm * side.slope(side.c, 0));
    if (task.kind == Kind::initial) add_square(Loss::initial, side.c);
    if (task.kind != Kind::exposed) return;
    if (paper_) return add_square(Loss::boundary, side.c - 1);
    add_weak([&](const auto& test, bool /*trains*/) {
      return task.moment->transfer_per_mm * (side.c.detach() - task.moment->outside) * test(side.c);
    });
  }

  const model::Surrogate& surrogate_;
  const model::Physics& physics_;
  const kernels::Problem& problem_;
  bool paper_;
  Tensor parameters_, node_features_, weight_;
  Tensor total_ = at::zeros({}, at::kDouble);
  kernels::LossSums losses_{};
  kernels::Task task_{};
};

using Autograd = StepFixture;

TEST_P(Autograd, GivesTheFusedKernelsGradientAndLosses) {
  expect_same(step_on(kernels::cpu_trainer), Oracle(surrogate, problem, parameters).first_step());
}

INSTANTIATE_TEST_SUITE_P(All, Autograd, every_step_case(), step_case_name);

}  // namespace
}  // namespace mesolith::tests
