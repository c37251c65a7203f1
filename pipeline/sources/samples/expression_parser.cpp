#include <bits/stdc++.h>
using namespace std;

namespace parser {
string text;
size_t pos = 0;
long expr();

long factor() {
    if (text[pos] == '(') {
        ++pos;
        long inner = expr();
        ++pos;
        return inner;
    }
    size_t used;
    long number = stol(text.substr(pos), &used);
    pos += used;
    return number;
}

long term() {
    long v = factor();
    while (text[pos] == '*' || text[pos] == '/') {
        char op = text[pos++];
        long rhs = factor();
        if (op == '/' && rhs == 0) throw runtime_error("division by zero");
        v = op == '*' ? v * rhs : v / rhs;
    }
    return v;
}

long expr() {
    long v = term();
    while (text[pos] == '+' || text[pos] == '-') {
        if (text[pos++] == '+') v += term();
        else v -= term();
    }
    return v;
}
}  // namespace parser

int main() {
    cin >> parser::text;
    try {
        cout << parser::expr() << endl;
    } catch (const exception &err) {
        cout << "error: " << err.what() << endl;
    }
}
