#include <bits/stdc++.h>
using namespace std;

vector<string> split(const string& line, char sep = ',')
{
    vector<string> fields;
    stringstream ss(line);
    string field;
    while (getline(ss, field, sep))
        fields.push_back(field);
    return fields;
}

int main()
{
    vector<double> sums;
    string line;
    while (getline(cin, line)) {
        const auto fields = split(line);
        sums.resize(max(sums.size(), fields.size()));
        for (unsigned i = 0; i < fields.size(); ++i)
            if (!fields[i].empty())
                sums[i] += stod(fields[i]);
    }
    int column = 0;
    for_each(sums.cbegin(), sums.cend(), [&column](double s) {
        cout << "column " << ++column << ": " << s << endl;
    });
}
