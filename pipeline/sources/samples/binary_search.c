#include <stdio.h>

#define MAX_N 100000

int data[MAX_N];

int search(const int arr[], int len, int key)
{
    int low = 0, high = len - 1;
    while (low <= high)
    {
        int mid = low + (high - low) / 2;
        if (arr[mid] == key)
            return mid;
        if (arr[mid] < key)
            low = mid + 1;
        else
            high = mid - 1;
    }
    return -1;
}

int main()
{
    int n, q, key;
    scanf("%d", &n);
    for (int i = 0; i < n; ++i)
        scanf("%d", data + i);
    scanf("%d", &q);
    while (q--)
    {
        scanf("%d", &key);
        printf("%d\n", search(data, n, key));
    }
    return 0;
}
