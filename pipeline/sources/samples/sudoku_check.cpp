#include <bits/stdc++.h>
using namespace std;

int main() {
    bitset<10> inRow[9], inCol[9], inBox[9];
    bool consistent = true;

    for (int k = 0; k < 81; k++) {
        char symbol;
        cin >> symbol;
        if (symbol == '.') continue;

        int r = k / 9, c = k % 9, digit = symbol - '0';
        for (auto *group : {&inRow[r], &inCol[c], &inBox[r / 3 * 3 + c / 3]}) {
            if (group->test(digit)) consistent = false;
            group->set(digit);
        }
    }

    cout << boolalpha << consistent << endl;
    return 0;
}
