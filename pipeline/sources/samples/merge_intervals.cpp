#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

struct Interval {
    int start;
    int finish;
    std::string str() const {
        return "[" + std::to_string(start) + ", " + std::to_string(finish) + "]";
    }
};

int main() {
    int count = 0;
    std::cin >> count;
    std::vector<Interval> input(count), merged;
    for (auto& iv : input) std::cin >> iv.start >> iv.finish;
    std::sort(input.begin(), input.end(),
              [](const Interval& l, const Interval& r) { return l.start < r.start; });
    for (const auto& iv : input) {
        if (merged.empty() || merged.back().finish < iv.start) {
            merged.push_back(iv);
        } else {
            merged.back().finish = std::max(merged.back().finish, iv.finish);
        }
    }
    for (const auto& iv : merged) std::cout << iv.str() << '\n';
    return 0;
}
