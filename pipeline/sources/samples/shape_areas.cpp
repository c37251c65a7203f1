#include <bits/stdc++.h>
using namespace std;

class Shape {
public:
    virtual ~Shape() = default;
    virtual double area() const = 0;
};

class Rect : public Shape {
    double w, h;
public:
    Rect(double w, double h) : w(w), h(h) {}
    double area() const override { return w * h; }
};

class Circle : public Shape {
    double radius;
public:
    Circle(double r) { this->radius = r; }
    double area() const override { return M_PI * radius * radius; }
};

int main() {
    vector<unique_ptr<Shape>> shapes;
    string kind;
    double a, b;
    while (cin >> kind >> a) {
        if (kind == "circle") {
            shapes.push_back(make_unique<Circle>(a));
        } else if (cin >> b) {
            shapes.push_back(make_unique<Rect>(a, b));
        }
    }
    double sum = 0;
    for (const auto &shape : shapes) sum += shape->area();
    cout << fixed << setprecision(2) << sum << endl;
    return 0;
}
