#include "solver/adaptive/estimator.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/statistics.hpp"
#include "solver/adaptive/aligned_errors.hpp"
#include "solver/core/sheets.hpp"

// The error is approximated in the space that cubic elements would add: a bubble for each edge, and one for
// each triangle, be it a cell or a side of one. Solving for all of them together matters in thin layers,
// where only a joint change of both sides is cheap.
namespace mesolith::solver {
namespace {

/// λₐ λᵦ (λₐ − λᵦ) for each edge, with a its lower-numbered end, and λₐ λᵦ λ꜀ for each triangle. The λ are
/// the corners' linear shape functions.
template <int dim>
struct Bubbles {
  static constexpr int edges = model::edges_per_cell(dim);
  static constexpr int triangles = std::array{0, 1, 4}[dim - 1];
  static constexpr int count = edges + triangles;
  template <class Table, int rows>
  using Rows = Eigen::Matrix<double, rows, Table::ColsAtCompileTime,
                             Table::ColsAtCompileTime == 1 ? Eigen::ColMajor : Eigen::RowMajor>;

  /// A linear function is 1 at its corner and ½ at the middles next to it. That holds for gradients as for
  /// values.
  template <class Table>
  static Rows<Table, dim + 1> linear_from(const Table& quadratic) {
    Rows<Table, dim + 1> linear = quadratic.template topRows<dim + 1>();
    for (int edge = 0; edge < edges; ++edge) {
      for (const int corner : model::simplex_edges[edge])
        linear.row(corner) += 0.5 * quadratic.row(dim + 1 + edge);
    }
    return linear;
  }

  static std::array<int, 2> ends_of(int edge, std::span<const int> nodes) {
    const auto [a, b] = model::simplex_edges[edge];
    return nodes[a] < nodes[b] ? std::array{a, b} : std::array{b, a};
  }

  static std::array<int, 3> corners_of(int triangle) {
    if (dim == 2) return {0, 1, 2};
    const std::span<const int> nodes = model::side_nodes(3, triangle);
    return {nodes[0], nodes[1], nodes[2]};
  }

  template <class Table>
  static Rows<Table, count> values(const Table& linear, std::span<const int> nodes) {
    const auto at = [&](int corner) { return linear.row(corner).array(); };
    Rows<Table, count> result(count, linear.cols());
    for (int edge = 0; edge < edges; ++edge) {
      const auto [a, b] = ends_of(edge, nodes);
      result.row(edge) = at(a) * at(b) * (at(a) - at(b));
    }
    for (int triangle = 0; triangle < triangles; ++triangle) {
      const auto [a, b, c] = corners_of(triangle);
      result.row(edges + triangle) = at(a) * at(b) * at(c);
    }
    return result;
  }

  /// Along the axis in which the linear functions have these slopes.
  template <class Table>
  static Rows<Table, count> gradients(const Table& linear, const Table& slopes, std::span<const int> nodes) {
    const auto at = [&](int corner) { return linear.row(corner).array(); };
    const auto slope = [&](int corner) { return slopes.row(corner).array(); };
    Rows<Table, count> result;
    for (int edge = 0; edge < edges; ++edge) {
      const auto [a, b] = ends_of(edge, nodes);
      result.row(edge) = at(b) * (2 * at(a) - at(b)) * slope(a) + at(a) * (at(a) - 2 * at(b)) * slope(b);
    }
    for (int triangle = 0; triangle < triangles; ++triangle) {
      const auto [a, b, c] = corners_of(triangle);
      result.row(edges + triangle) =
          slope(a) * at(b) * at(c) + at(a) * slope(b) * at(c) + at(a) * at(b) * slope(c);
    }
    return result;
  }
};

/// The cubic part of the error: its equations, with a right-hand side for each state.
template <int dim>
class BubbleProblem {
 public:
  static constexpr int count = Bubbles<dim>::count;
  using Square = Eigen::Matrix<double, count, count>;

  template <class Real>
  struct Cell {
    Eigen::Matrix<Real, count, count> stiffness, mass;
  };
  /// A solid's take much memory.
  using KeptCell = Cell<std::conditional_t<dim == 3, float, double>>;

  BubbleProblem(const System& system, std::span<const State> states)
      : system_(system),
        physics_(system.physics),
        mesh_(system.space.mesh()),
        states_(states),
        cells_(mesh_.active_cells) {
    number_bubbles();
    matrix_ = pattern_of(bubbles_, count, free_.size());
    residuals_.setZero(free_.size(), std::ssize(states));
    for_each_cell(
        base::counting(mesh_.active_cells), Local{.residuals = Residuals::Zero(count, residuals_.cols())},
        [&](int cell, Local& local) { integrate(cell, local); },
        [&](int cell, const Local& local) { add(cell, local.cell.stiffness, local.residuals); });
  }

  [[nodiscard]] const KeptCell& cell(int index) const { return cells_[index]; }
  [[nodiscard]] std::span<const int, count> bubbles_of(int cell) const {
    return std::span<const int, count>(&bubbles_[count * cell], count);
  }

  /// A column for each state, with its error in the bubbles' amplitudes.
  Eigen::MatrixXd solve(std::span<const double> times_s) {
    if (physics_.conditions.transfer_mm_s > 0 && dim > 1) {
      for (const FaceValues& face : system_.space.exposed_face_values()) add_transfer(face, times_s);
    }
    for (const model::Sheet& sheet : mesh_.sheets) {
      if (sheet.cell_behind >= 0) add_barrier(Barrier(mesh_, physics_, sheet));
    }
    // In a solid a factor would cost as much as the solution did, and an estimate needs few digits.
    LinearSolver solver(free_, dim == 3 ? rough_inverse() : cholesky_inverse(/*ordered=*/true));
    solver.prepare(matrix_);
    for (auto residual : residuals_.colwise()) residual = solver.solve(residual);
    return std::move(residuals_);
  }

 private:
  using Residuals = Eigen::Matrix<double, count, Eigen::Dynamic>;
  struct Local {
    Cell<double> cell;
    Residuals residuals;
  };
  using AtNodes = Eigen::Vector<double, CellValues<dim>::nodes>;
  using AtPoints = Eigen::Vector<double, CellValues<dim>::points>;

  /// Edges keep the order of their middle nodes, which is one that factors well. A triangle's own bubble goes
  /// before its first edge.
  void number_bubbles() {
    constexpr int triangles = Bubbles<dim>::triangles;
    const auto middles = [&](int cell) { return mesh_.nodes_of(cell).last(Bubbles<dim>::edges); };
    // Each triangle by its first edge, and the places among `bubbles_` that name it.
    struct Triangle {
      int middle;
      std::array<int, 2> places;
      bool held = false;
    };
    std::vector<Triangle> found;
    const auto place = [](int cell, int triangle) { return count * (cell + 1) - triangles + triangle; };
    for (int cell = 0; dim == 2 && cell < mesh_.active_cells; ++cell)
      found.push_back({std::ranges::min(middles(cell)), {place(cell, 0), place(cell, 0)}});
    for (const model::Facet& facet :
         dim == 3 ? active_facets(mesh_, physics_) : std::vector<model::Facet>()) {
      const int own = place(facet.cell, facet.side);
      found.push_back({mesh_.nodes_of(facet.cell)[model::side_nodes(3, facet.side)[3]],
                       {own, facet.other_cell < 0 ? own : place(facet.other_cell, facet.other_side)},
                       facet.exposed && physics_.conditions.transfer_mm_s == 0});
    }

    // How many bubbles each node brings, and then the next number for them.
    std::vector<int> next(mesh_.active_nodes);
    for (int cell = 0; cell < mesh_.active_cells; ++cell) {
      for (const int middle : middles(cell)) next[middle] = 1;
    }
    for (const Triangle& triangle : found) ++next[triangle.middle];

    int size = 0;
    for (int& number : next) number = std::exchange(size, size + number);
    free_.resize(size);
    bubbles_.resize(static_cast<std::size_t>(count) * mesh_.active_cells);
    for (const auto& [middle, places, held] : found)
      free_[bubbles_[places[0]] = bubbles_[places[1]] = next[middle]++] = held ? 0 : 1;
    for (int cell = 0; cell < mesh_.active_cells; ++cell) {
      int* bubble = &bubbles_[static_cast<std::size_t>(count) * cell];
      for (const int middle : middles(cell)) free_[*bubble++ = next[middle]] = system_.free[middle];
    }
  }

  void integrate(int index, Local& local) {
    const int phase = mesh_.phases[index];
    local.cell = {Square::Zero(), Square::Zero()};
    local.residuals.setZero();
    add_part(index, system_.space.cell_values<dim>(index), local,
             [&](const auto& coefficient, bool /*of_gradients*/) { return coefficient(phase); });
    if constexpr (dim == 3) {
      for (const model::Sheet& sheet : mesh_.sheets_of(index)) {
        const SheetValues values(mesh_, sheet);
        add_part(index, values, local, [&](const auto& coefficient, bool of_gradients) {
          return values.excess(coefficient(sheet.phase), coefficient(phase), of_gradients);
        });
      }
    }
    using Kept = typename decltype(KeptCell::mass)::Scalar;
    cells_[index] = {local.cell.stiffness.template cast<Kept>(), local.cell.mass.template cast<Kept>()};
  }

  /// Of a cell or of a sheet on it. `here` gives a coefficient's value there, from its value in each phase.
  void add_part(int index, const CellValues<dim>& values, Local& local, const auto& here) {
    const std::span<const int> nodes = mesh_.nodes_of(index);
    const auto linear = Bubbles<dim>::linear_from(values.shapes);
    const auto shapes = Bubbles<dim>::values(linear, nodes);
    std::array<std::remove_const_t<decltype(shapes)>, dim> gradients;
    auto& [cell, residuals] = local;
    cell.mass += here([](int) { return 1.0; }, false) *
                 (shapes * values.weights.asDiagonal()).eval().lazyProduct(shapes.transpose());
    const double ratio = here([&](int phase) { return physics_.diffusivity_ratios[phase]; }, true);
    for (int axis = 0; axis < dim; ++axis) {
      gradients[axis] =
          Bubbles<dim>::gradients(linear, Bubbles<dim>::linear_from(values.gradients[axis]), nodes);
      cell.stiffness +=
          ratio *
          (gradients[axis] * values.weights.asDiagonal()).eval().lazyProduct(gradients[axis].transpose());
    }
    const double storage = here([&](int phase) { return physics_.storage.of(phase); }, false);
    const double reactive = here(
        [&](int phase) { return physics_.storage.of(phase) * physics_.aluminate_shares.of(phase); }, false);

    for (int i = 0; i < residuals.cols(); ++i) {
      const State& state = states_[i];
      const AtNodes relative = state.relative(nodes);
      const AtNodes sinks = storage * state.storage(nodes) + reactive * state.reaction(nodes);
      const AtPoints doses = values.shapes.transpose() * AtNodes(state.dose(nodes));
      const AtPoints conductances = values.weights.cwiseProduct(doses.unaryExpr([&](double dose) {
        return here([&](int phase) { return physics_.ratio_at(phase, dose); }, true);
      }));
      Eigen::Vector<double, count> residual =
          shapes * values.weights.cwiseProduct(values.shapes.transpose() * sinks).eval();
      for (int axis = 0; axis < dim; ++axis)
        residual +=
            gradients[axis] * conductances.cwiseProduct(values.gradients[axis].transpose() * relative).eval();
      residuals.col(i) += residual;
    }
  }

  void add(int cell, const Square& entries, const Residuals& residuals) {
    const std::span<const int, count> bubbles = bubbles_of(cell);
    for (int i = 0; i < count; ++i) {
      residuals_.row(bubbles[i]) += residuals.row(i);
      for (int j = 0; j < count; ++j)
        matrix_.valuePtr()[slot_of(matrix_, bubbles[i], bubbles[j])] += entries(i, j);
    }
  }

  /// On a face through which `conductance(i)` times `excess(i)` flows out in state i.
  void add_film(const FaceValues& face, const auto& conductance, const auto& excess) {
    const Eigen::MatrixXd shapes =
        Bubbles<dim>::values(Bubbles<dim>::linear_from(face.shapes), mesh_.nodes_of(face.cell));
    const Eigen::MatrixXd tests = shapes * face.weights.asDiagonal();
    Residuals residuals(count, residuals_.cols());
    for (int i = 0; i < residuals.cols(); ++i) residuals.col(i) = conductance(i) * tests * excess(i);
    add(face.cell, conductance(0) * tests * shapes.transpose(), residuals);
  }

  [[nodiscard]] Vector values_on(const FaceValues& face, const State& state) const {
    return face.shapes.transpose() * Vector(state.relative(mesh_.nodes_of(face.cell)));
  }

  void add_transfer(const FaceValues& face, std::span<const double> times_s) {
    add_film(
        face,
        [&](int i) {
          return physics_.conditions.transfer_mm_s / physics_.transport.diffusivity_at(times_s[i]);
        },
        [&](int i) {
          return Vector(values_on(face, states_[i]).array() - physics_.conditions.outside_at(times_s[i]));
        });
  }

  void add_barrier(const Barrier& barrier) {
    for (int side = 0; side < 2; ++side) {
      add_film(
          barrier.sides[side], [](int) { return 1.0; },
          [&](int i) {
            return Vector(values_on(barrier.sides[side], states_[i]) -
                          values_on(barrier.sides[1 - side], states_[i]));
          });
    }
  }

  const System& system_;
  const model::Physics& physics_;
  const model::Mesh& mesh_;
  std::span<const State> states_;
  std::vector<KeptCell> cells_;
  /// Of each cell in turn.
  std::vector<int> bubbles_;
  Vector free_;
  Sparse matrix_;
  Eigen::MatrixXd residuals_;
};

template <int dim>
MeshErrors errors_in(const System& system, std::span<const State> states, std::span<const double> times_s) {
  const model::Mesh& mesh = system.space.mesh();
  const model::Conditions& conditions = system.physics.conditions;
  const model::Point size = system.physics.outline.size_mm;
  BubbleProblem<dim> problem(system, states);
  const Eigen::MatrixXd errors = problem.solve(times_s);
  const bool steady = times_s.empty();
  const std::vector<double> zeros(mesh.active_cells);
  MeshErrors worst{.dimension = dim,
                   .profile = zeros,
                   .squared_l2 = zeros,
                   .peak = zeros,
                   .aligned_peak = zeros,
                   .along_edges = std::vector<double>(mesh.active_nodes)};
  constexpr int edges = Bubbles<dim>::edges;
  std::optional<AlignedErrors> aligned;
  if (dim > 1 && !steady) aligned.emplace(mesh, system.physics);
  // The bubbles miss higher terms, and most at the kink that a nonlinear law puts at the foot of a front. A
  // line has a check of its own for that.
  const double margin =
      dim == 1 || system.physics.every_law_is(&model::LawTraits::linear) ? 2 : (dim == 3 ? 3 : 6);
  Vector swings(edges * mesh.active_cells);
  for (int i = 0; i < errors.cols(); ++i) {
    const Vector& relative = states[i].relative;
    // A section that is saturated or washed out has nothing left to measure against, hence the floors.
    const double square = std::max(std::pow(system.norm(relative), 2), 1e-10 * system.measures.sum());
    const double flow = std::max(relative.dot(system.stiffness * relative),
                                 (steady ? 1e-6 : 0.01) * square / dot(size, size));
    for (int index = 0; index < mesh.active_cells; ++index) {
      const auto& [stiffness, mass] = problem.cell(index);
      const Eigen::Vector<double, Bubbles<dim>::count> local = errors(problem.bubbles_of(index), i);
      for (int edge = 0; edge < edges; ++edge) {
        double& along = worst.along_edges[mesh.nodes_of(index)[dim + 1 + edge]];
        along = std::max(along, std::abs(local[edge]));
      }
      // Cubics miss up to half of the error at a corner.
      const double energy = 2 * local.dot(stiffness.template cast<double>() * local) / flow;
      if (steady) {
        worst.profile[index] = energy;
        continue;
      }
      // A profile's error is this error times the adjoint's, which has the same shape but does not fade with
      // depth. Measured profile errors stay under a third of that product, and the means over a solid's
      // planes under an eighth.
      const double level =
          std::max(conditions.history.empty() ? 0.05 : 0.3,
                   (relative(mesh.nodes_of(index)).array() - conditions.initial).abs().maxCoeff());
      worst.profile[index] = std::max(worst.profile[index], energy / ((dim == 3 ? 8 : 3) * level));
      // In a solid, whose particles have whole edges, they miss more.
      worst.squared_l2[index] =
          std::max(worst.squared_l2[index],
                   (dim == 3 ? 2.8 : 2) * local.dot(mass.template cast<double>() * local) / square);
      // An edge's bubble peaks at 0.096.
      swings.segment<edges>(edges * index) = 0.096 * local.template head<edges>();
    }
    if (steady) continue;
    const std::vector<double> means = aligned ? aligned->means_of(swings) : std::vector<double>();
    for (int index = 0; index < mesh.active_cells; ++index) {
      const double peak = swings.segment<edges>(edges * index).cwiseAbs().maxCoeff();
      worst.peak[index] = std::max(worst.peak[index], peak);
      worst.aligned_peak[index] =
          std::max(worst.aligned_peak[index], margin * (aligned ? std::min(peak, means[index]) : peak));
    }
  }
  return worst;
}

}  // namespace

model::ErrorEstimate MeshErrors::estimate() const {
  // Errors at corners spread through the whole field, which local bubbles do not show.
  const double spread = std::reduce(profile.begin(), profile.end());
  const double local = std::ranges::max(aligned_peak);
  // In a section one of the two prevails: peaks line up along a straight front, which has few corners.
  return {.profile = dimension == 1 ? spread + local : std::max(spread, local),
          .relative_l2 = std::sqrt(std::reduce(squared_l2.begin(), squared_l2.end())) + spread / 3};
}

double MeshErrors::worst() const {
  const auto [of_profiles, relative_l2] = estimate();
  if (!std::isfinite(of_profiles + relative_l2))
    throw base::NumericalError("the FEM's solution is not finite");
  // A solid's field is singular along every edge of every particle, and its worst point is left free.
  return std::max({of_profiles, relative_l2, dimension == 3 ? 0 : std::ranges::max(peak) / 2});
}

MeshErrors mesh_errors(const System& system, std::span<const State> states, std::span<const double> times_s) {
  return for_dimension(system.space.mesh().dimension,
                       [&]<int dim> { return errors_in<dim>(system, states, times_s); });
}

}  // namespace mesolith::solver
