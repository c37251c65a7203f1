#include <bits/stdc++.h>
using namespace std;

const char *CODES = R"(.- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. --
-. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --..)";

int main() {
    array<string, 26> morse;
    istringstream source(CODES);
    for (string &code : morse) source >> code;

    string message;
    getline(cin, message);
    for (unsigned char ch : message) {
        if (isalpha(ch)) {
            cout << morse[tolower(ch) - 'a'] << ' ';
        } else if (ch == ' ') {
            cout << "/ ";
        }
    }
    cout << endl;
    return 0;
}
