#include <bits/stdc++.h>
using namespace std;

constexpr int kMod = 1'000'000'007;

int main() {
  int height, width;
  cin >> height >> width;
  vector<int> ways(width);
  ways.front() = 1;
  for (int r = 0; r < height; ++r) {
    string row;
    cin >> row;
    for (int c = 0; c < width; ++c) {
      if (row[c] == '#') {
        ways[c] = 0;
      } else if (c > 0) {
        ways[c] = (ways[c] + ways[c - 1]) % kMod;
      }
    }
  }
  cout << ways.back() << endl;
}
