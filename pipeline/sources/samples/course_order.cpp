#include <bits/stdc++.h>
using namespace std;

// Smallest order of courses that respects every prerequisite.
int main() {
  int courses, rules;
  cin >> courses >> rules;
  vector<vector<int>> unlocks(courses + 1);
  vector<int> waiting(courses + 1), order;
  for (int i = 0; i < rules; i++) {
    int before, after;
    cin >> before >> after;
    unlocks.at(before).push_back(after);
    waiting.at(after)++;
  }
  set<int> ready;
  for (int c = 1; c <= courses; c++)
    if (waiting[c] == 0) ready.insert(c);
  while (!ready.empty()) {
    int c = *ready.begin();
    ready.erase(ready.begin());
    order.push_back(c);
    for (int nxt : unlocks[c])
      if (--waiting[nxt] == 0) ready.insert(nxt);
  }
  if (static_cast<int>(order.size()) < courses) {
    cout << "impossible" << endl;
    return 0;
  }
  copy(order.begin(), order.end(), ostream_iterator<int>(cout, "\n"));
}
