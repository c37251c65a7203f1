#include <iostream>
using namespace std;

int main() {
    int n;
    cin >> n;
    int* wall = new int[n];
    for (int i = 0; i < n; i++) {
        cin >> wall[i];
    }

    int i = 0, j = n - 1, level = 0;
    long water = 0;
    while (i <= j) {
        // the lower end decides how high the water can stand
        int lower = (wall[i] < wall[j]) ? wall[i++] : wall[j--];
        if (lower > level) {
            level = lower;
        }
        water += level - lower;
    }
    cout << water << endl;

    delete[] wall;
    return 0;
}
