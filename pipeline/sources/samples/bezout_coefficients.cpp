#include <bits/stdc++.h>

using i64 = std::int64_t;

// returns (g, x, y) with a*x + b*y == g
std::tuple<i64, i64, i64> extendedGcd(i64 a, i64 b) {
    if (b == 0) {
        return {a, 1, 0};
    }
    i64 g, x, y;
    std::tie(g, x, y) = extendedGcd(b, a % b);
    return std::make_tuple(g, y, x - a / b * y);
}

int main() {
    i64 a, b;
    std::cin >> a >> b;
    const auto [g, x, y] = extendedGcd(a, b);
    assert(a * x + b * y == g);
    std::cout << g << " " << x << " " << y << "\n";
    return 0;
}
