#include <bits/stdc++.h>
using namespace std;

struct Trie {
	int passing = 0;
	map<char, Trie*> kids;
	~Trie() {
		for (auto &kv : kids) delete kv.second;
	}
};

int main() {
	Trie root;
	int n;
	string s;
	for (cin >> n; n > 0; n--) {
		cin >> s;
		Trie *at = &root;
		for (char c : s) {
			if (!at->kids.count(c)) at->kids[c] = new Trie();
			at = at->kids[c];
			at->passing++;
		}
	}
	for (cin >> n; n > 0; n--) {
		cin >> s;
		Trie *at = &root;
		for (size_t i = 0; at != nullptr && i < s.length(); i++)
			at = at->kids.count(s[i]) ? at->kids[s[i]] : nullptr;
		cout << (at ? at->passing : 0) << "\n";
	}
}
