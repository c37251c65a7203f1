#include <iostream>
using namespace std;

struct Complex {
    int re, im;

    Complex operator*(const Complex& o) const {
        return Complex{re * o.re - im * o.im, re * o.im + im * o.re};
    }
    friend istream& operator>>(istream& in, Complex& z) {
        return in >> z.re >> z.im;
    }
};

ostream& operator<<(ostream& out, const Complex& z) {
    out << z.re;
    if (z.im >= 0) out << '+';
    return out << z.im << 'i';
}

int main() {
    Complex p, q;
    cin >> p >> q;
    cout << p * q << endl;
    return 0;
}
