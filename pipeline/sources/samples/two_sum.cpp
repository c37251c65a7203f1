#include <bits/stdc++.h>
using namespace std;

optional<pair<size_t, size_t>> findPair(const vector<long> &nums, long target) {
    unordered_map<long, size_t> seenAt;
    for (size_t i = 0; i < nums.size(); i++) {
        if (auto hit = seenAt.find(target - nums[i]); hit != seenAt.end())
            return make_pair(hit->second, i);
        seenAt.emplace(nums[i], i);
    }
    return nullopt;
}

int main() {
    size_t n;
    long target;
    cin >> n >> target;
    vector<long> nums(n);
    for (auto &x : nums) cin >> x;
    auto answer = findPair(nums, target);
    if (answer) cout << answer->first + 1 << " " << answer->second + 1 << "\n";
    else cout << "none\n";
}
