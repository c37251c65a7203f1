#include <algorithm>
#include <iostream>
#include <string>
#include <vector>
using namespace std;

string add(string a, string b)
{
	string sum;
	int carry = 0;
	while (!a.empty() || !b.empty() || carry)
	{
		if (!a.empty()) { carry += a.back() - '0'; a.pop_back(); }
		if (!b.empty()) { carry += b.back() - '0'; b.pop_back(); }
		sum += char('0' + carry % 10);
		carry /= 10;
	}
	reverse(sum.begin(), sum.end());
	return sum;
}

int main()
{
	string x, y;
	cin >> x >> y;
	cout << add(x, y) << "\n";
	return 0;
}
