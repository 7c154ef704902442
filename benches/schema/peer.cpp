// A tree or a connected simple graph, as a problem setter would generate it.
//
//   peer N M    prints `N M` and M edges, with shuffled labels and in a shuffled order.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>
#include <unordered_set>
#include <utility>
#include <vector>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    const int n = std::atoi(argv[1]), m = std::atoi(argv[2]);
    std::mt19937_64 rng(1);
    std::vector<std::pair<int, int>> edges;
    for (int v = 1; v < n; v++) edges.emplace_back(rng() % v, v);
    if (m >= n) {
        std::unordered_set<int64_t> used(2 * m);
        for (auto [u, v] : edges) used.insert(int64_t(u) * n + v);
        while (int(edges.size()) < m) {
            const int a = rng() % n, b = rng() % n, u = std::min(a, b), v = std::max(a, b);
            if (u != v && used.insert(int64_t(u) * n + v).second) edges.emplace_back(u, v);
        }
    }
    std::vector<int> labels(n);
    std::iota(labels.begin(), labels.end(), 1);
    std::shuffle(labels.begin(), labels.end(), rng);
    std::shuffle(edges.begin(), edges.end(), rng);
    std::printf("%d %d\n", n, m);
    for (auto [u, v] : edges) {
        if (rng() & 1) std::swap(u, v);
        std::printf("%d %d\n", labels[u], labels[v]);
    }
}
