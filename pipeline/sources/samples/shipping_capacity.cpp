#include <bits/stdc++.h>
using namespace std;

int main() {
	int n, days;
	cin >> n >> days;
	vector<int> box(n);
	for (int &w : box) cin >> w;

	auto enough = [&box, days](long long cap) {
		int trips = 1;
		long long load = 0;
		for (int w : box) {
			if (load + w > cap) { trips++; load = 0; }
			load += w;
		}
		return trips <= days;
	};

	long long lo = *max_element(box.begin(), box.end());
	long long hi = accumulate(box.begin(), box.end(), 0LL);
	while (lo < hi) {
		long long mid = (lo + hi) / 2;
		if (enough(mid)) hi = mid;
		else lo = mid + 1;
	}
	cout << lo << '\n';
}
