#include "model/geometry/box_tree.hpp"

#include <algorithm>

namespace mesolith::model {

BoxTree::BoxTree(const std::vector<Box>& boxes) {
  std::vector<Node> leaves;
  leaves.reserve(boxes.size());
  for (const Box& box : boxes) leaves.push_back({box, static_cast<int>(leaves.size())});
  nodes_.reserve(2 * leaves.size());
  if (!leaves.empty()) build(leaves);
}

void BoxTree::build(std::span<Node> leaves) {
  const std::size_t at = nodes_.size();
  nodes_.push_back(leaves.size() == 1 ? leaves[0] : Node{});
  if (leaves.size() > 1) {
    Box& box = nodes_[at].box;
    for (const Node& leaf : leaves) {
      box.include(leaf.box.low);
      box.include(leaf.box.high);
    }
    const Point size = box.high - box.low;
    auto axis = size.x > size.y ? &Point::x : &Point::y;
    if (size.z > size.*axis) axis = &Point::z;
    const auto half = std::ssize(leaves) / 2;
    std::nth_element(leaves.begin(), leaves.begin() + half, leaves.end(), [&](const Node& a, const Node& b) {
      return a.box.low.*axis + a.box.high.*axis < b.box.low.*axis + b.box.high.*axis;
    });
    build(leaves.first(half));
    build(leaves.subspan(half));
  }
  nodes_[at].next = static_cast<int>(nodes_.size());
}

}  // namespace mesolith::model
