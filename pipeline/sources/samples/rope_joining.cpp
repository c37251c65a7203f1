#include <bits/stdc++.h>
using namespace std;
template<class T> using MinHeap = priority_queue<T, vector<T>, greater<T>>;

template<class T> T take(MinHeap<T>& heap) {
	T least = heap.top();
	heap.pop();
	return least;
}

int main() {
	int ropes;
	cin >> ropes;
	MinHeap<long long> heap;
	for (long long len; ropes-- && cin >> len; ) heap.push(len);
	long long paid = 0;
	while (heap.size() > 1) {
		long long joined = take(heap);
		joined += take(heap);
		paid += joined;
		heap.push(joined);
	}
	cout << paid << endl;
	return 0;
}
