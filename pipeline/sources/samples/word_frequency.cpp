#include <bits/stdc++.h>

int main() {
  std::map<std::string, int> counts;
  for (std::string word; std::cin >> word;) {
    std::transform(word.begin(), word.end(), word.begin(),
                   [](unsigned char c) { return std::tolower(c); });
    ++counts[word];
  }
  std::vector<std::pair<std::string, int>> rows(counts.begin(), counts.end());
  std::stable_sort(rows.begin(), rows.end(), [](const auto& a, const auto& b) {
    return a.second > b.second;
  });
  for (const auto& row : rows) {
    std::cout << row.first << ' ' << row.second << '\n';
  }
  return 0;
}
