#include <algorithm>
#include <iostream>
#include <string>
#include <vector>

using namespace std;
using Table = vector<vector<int>>;

int main() {
    string s, t;
    cin >> s >> t;
    const int n = s.length(), m = t.length();

    // len[i][j] is the answer for the suffixes starting at i and j
    Table len(n + 1, vector<int>(m + 1, 0));
    for (int i = n - 1; i >= 0; --i)
        for (int j = m - 1; j >= 0; --j)
            len[i][j] = s[i] == t[j] ? len[i + 1][j + 1] + 1
                                     : max(len[i + 1][j], len[i][j + 1]);

    string common;
    for (int i = 0, j = 0; i < n && j < m;) {
        if (s[i] == t[j]) {
            common.push_back(s[i]);
            ++i, ++j;
        } else if (len[i + 1][j] >= len[i][j + 1]) {
            ++i;
        } else {
            ++j;
        }
    }
    cout << common << endl;
}
