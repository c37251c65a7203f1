#include <bits/stdc++.h>
using namespace std;

vector<int> borders(string_view s) {
  vector<int> pi(s.size());
  for (int i = 1, k = 0; i < int(s.size()); i++) {
    while (k > 0 and s[i] != s[k]) k = pi[k - 1];
    if (s[i] == s[k]) k++;
    pi[i] = k;
  }
  return pi;
}

int main() {
  string s;
  while (cin >> s) {
    cout << s.size() - borders(s).back() << '\n';
  }
}
