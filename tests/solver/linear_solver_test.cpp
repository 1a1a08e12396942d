#include "solver/core/linear_solver.hpp"

#include <SuiteSparse_config.h>
#include <gtest/gtest.h>
#include <omp.h>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "mesh/solid/box.hpp"
#include "solver/core/subtrees.hpp"
#include "solver/system.hpp"

namespace mesolith::tests {
namespace {

int allocations_left = 0;

TEST(Cholesky, RunningOutOfMemoryAtAnyPointIsAnErrorAndNoAnswer) {
  solver::Sparse matrix(50, 50);
  for (int i = 0; i < 50; ++i) {
    matrix.insert(i, i) = 3;
    if (i > 0) matrix.insert(i, i - 1) = matrix.insert(i - 1, i) = -1;
  }
  const solver::Vector ones = solver::Vector::Ones(50);
  const auto usual = SuiteSparse_config.malloc_func;
  SuiteSparse_config.malloc_func = [](std::size_t size) {
    return allocations_left-- > 0 ? std::malloc(size) : nullptr;
  };
  int failures = 0;
  for (int allowed = 0; allowed < 200; ++allowed) {
    allocations_left = allowed / 2;
    try {
      solver::LinearSolver cholesky(ones, solver::cholesky_inverse(allowed % 2 == 0));
      cholesky.prepare(matrix);
      EXPECT_LT((cholesky.solve(matrix * ones) - ones).norm(), 1e-12) << allowed;
    } catch (const base::SystemError&) {
      ++failures;
    }
  }
  SuiteSparse_config.malloc_func = usual;
  EXPECT_GT(failures, 5);
  EXPECT_LT(failures, 200);
}

TEST(Cholesky, ALargePlaneGivesTheSameAnswerOnAnyNumberOfThreads) {
  const model::Physics physics{
      .outline = {{1, 1}}, .diffusivity_ratios = {1}, .exposed_faces = {model::Face::left}};
  const solver::Space space(mesh::box_mesh(2, 1, 50), physics);
  const solver::System system(space, physics);
  const solver::Vector exact =
      solver::Vector::LinSpaced(space.size(), 0, 500).array().sin() * system.free.array();
  const int usual = omp_get_max_threads();
  std::vector<solver::Vector> answers;
  for (const int threads : {1, 2, 3}) {
    omp_set_num_threads(threads);
    solver::LinearSolver cholesky = system.solver(0);
    // The second matrix takes over the first one's factor.
    for (const double shift : {1e4, 10.0}) {
      solver::Sparse matrix = system.stiffness + shift * system.mass;
      cholesky.prepare(matrix);
      EXPECT_LT((answers.emplace_back(cholesky.solve(matrix * exact)) - exact).norm(), 1e-9);
    }
    EXPECT_TRUE(answers.back() == answers[1]);
    solver::Sparse indefinite = system.stiffness - 10 * system.mass;
    EXPECT_THROW(cholesky.prepare(indefinite), base::NumericalError);
  }
  omp_set_num_threads(usual);
}

TEST(Subtrees, TakeEachUnknownOnceAndNoneWaitsForAnotherPart) {
  constexpr int size = 5000;
  for (int seed = 0; seed < 20; ++seed) {
    base::Random random(seed);
    // Each unknown adopts some of the latest roots. With an odd seed, some subtrees are not consecutive.
    std::vector<int> parents(size, -1);
    std::vector<int> roots;
    for (int unknown = 0; unknown < size; ++unknown) {
      if (seed % 2 == 1 && roots.size() > 1 && random.uniform(0, 1) < 0.01)
        std::swap(roots.front(), roots.back());
      for (; !roots.empty() && random.uniform(0, 1) < 0.5; roots.pop_back()) parents[roots.back()] = unknown;
      roots.push_back(unknown);
    }
    const solver::Subtrees split = solver::split_tree(parents, std::vector(size, 1));
    ASSERT_TRUE(split.shared());
    constexpr int trunk = solver::Subtrees::parts;
    std::vector<int> owners(size, -1);
    for (int part = 0; part <= trunk; ++part) {
      for (const auto [begin, end] : part == trunk ? split.trunk : split.of_part[part]) {
        for (int unknown = begin; unknown < end; ++unknown)
          ASSERT_EQ(std::exchange(owners[unknown], part), -1);
      }
    }
    for (int unknown = 0; unknown < size; ++unknown) {
      ASSERT_GE(owners[unknown], 0);
      const int above = parents[unknown] < 0 ? trunk : owners[parents[unknown]];
      ASSERT_TRUE(above == trunk || above == owners[unknown]);
    }
  }
}

TEST(Cholesky, AMatrixThatIsNotPositiveDefiniteIsAnError) {
  solver::Sparse matrix = Eigen::Matrix2d{{1, 2}, {2, 1}}.sparseView();
  for (const bool ordered : {true, false}) {
    solver::LinearSolver cholesky(solver::Vector::Ones(2), solver::cholesky_inverse(ordered));
    EXPECT_THROW(cholesky.prepare(matrix), base::NumericalError);
  }
}

}  // namespace
}  // namespace mesolith::tests
