#include "model/geometry/element.hpp"

#include <algorithm>
#include <numbers>
#include <vector>

namespace mesolith::model {
namespace {

/// Each point stands for all distinct orders of its weights.
std::vector<QuadraturePoint> in_all_orders(int dimension, std::initializer_list<QuadraturePoint> points) {
  std::vector<QuadraturePoint> rule;
  for (QuadraturePoint point : points) {
    const auto weights = std::span(point.at).first(dimension + 1);
    std::ranges::sort(weights);
    do {
      rule.push_back(point);
    } while (std::ranges::next_permutation(weights).found);
  }
  return rule;
}

constexpr CornerWeights two_alike(double a) { return {a, a, 1 - 2 * a}; }
constexpr CornerWeights three_alike(double a) { return {a, a, a, 1 - 3 * a}; }
constexpr CornerWeights two_pairs(double a) { return {a, a, 0.5 - a, 0.5 - a}; }

}  // namespace

std::span<const int> side_nodes(int dimension, int side) {
  static constexpr std::array<std::array<int, 3>, 3> of_triangle{{{0, 1, 3}, {1, 2, 4}, {2, 0, 5}}};
  static constexpr std::array<std::array<int, 6>, 4> of_tetrahedron{
      {{0, 2, 1, 6, 5, 4}, {1, 2, 3, 5, 9, 8}, {2, 0, 3, 6, 7, 9}, {3, 0, 1, 7, 4, 8}}};
  return dimension == 2 ? std::span<const int>(of_triangle[side]) : of_tetrahedron[side];
}

CornerWeights on_side(int dimension, int side, const CornerWeights& at) {
  CornerWeights weights{};
  for (int corner = 0; corner < dimension; ++corner)
    weights[side_nodes(dimension, side)[corner]] = at[corner];
  return weights;
}

CornerWeights node_position(int dimension, int node) {
  CornerWeights weights{};
  for (const int corner : node <= dimension ? std::array{node, node} : simplex_edges[node - dimension - 1])
    weights[corner] += 0.5;
  return weights;
}

std::span<const QuadraturePoint> quadrature_rule(int dimension, int degree) {
  constexpr double gauss = 0.5 / std::numbers::sqrt3;
  static const std::array low{in_all_orders(1, {{{0.5 - gauss, 0.5 + gauss}, 0.5}}),
                              in_all_orders(2, {{two_alike(1.0 / 6), 1.0 / 3}}),
                              in_all_orders(3, {{three_alike(0.1381966011250105), 0.25}})};
  static const std::array high{low[0],
                               in_all_orders(2, {{two_alike(0.445948490915965), 0.223381589678011},
                                                 {two_alike(0.091576213509771), 0.109951743655322}}),
                               in_all_orders(3, {{three_alike(0.3108859192633006), 0.1126879257180159},
                                                 {three_alike(0.0927352503108912), 0.0734930431163619},
                                                 {two_pairs(0.0455037041256496), 0.0425460207770815}})};
  return (degree <= 2 ? low : high)[dimension - 1];
}

}  // namespace mesolith::model
