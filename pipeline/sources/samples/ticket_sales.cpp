#include <bits/stdc++.h>
using namespace std;

// each buyer takes the dearest ticket within budget
int main()
{
    int tickets, buyers;
    cin >> tickets >> buyers;
    multiset<int> prices;
    copy_n(istream_iterator<int>(cin), tickets, inserter(prices, prices.end()));
    for (int b = 0; b < buyers; b++)
    {
        int budget;
        cin >> budget;
        multiset<int>::iterator it = prices.upper_bound(budget);
        if (it == prices.begin())
        {
            cout << -1 << endl;
            continue;
        }
        --it;
        cout << *it << endl;
        prices.erase(it);
    }
    return 0;
}
