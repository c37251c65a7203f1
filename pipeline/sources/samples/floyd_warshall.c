#include <stdio.h>

#define V 100
#define FAR 0x3f3f3f3f

int dist[V][V];

int main(void)
{
    int n, m, u, v, w;
    scanf("%d%d", &n, &m);
    for (u = 0; u < n; u++)
        for (v = 0; v < n; v++)
            dist[u][v] = (u == v) ? 0 : FAR;
    while (m--) {
        scanf("%d%d%d", &u, &v, &w); /* weights are not negative */
        if (w < dist[u][v])
            dist[u][v] = w;
    }
    for (int via = 0; via < n; via++)
        for (u = 0; u < n; u++)
            for (v = 0; v < n; v++)
                if (dist[u][via] + dist[via][v] < dist[u][v])
                    dist[u][v] = dist[u][via] + dist[via][v];
    for (u = 0; u < n; u++) {
        for (v = 0; v < n; v++) {
            if (dist[u][v] == FAR)
                printf("    -");
            else
                printf(" %4d", dist[u][v]);
        }
        printf("\n");
    }
    return 0;
}
