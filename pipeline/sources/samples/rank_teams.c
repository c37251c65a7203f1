#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char name[32];
    int points;
} Team;

// more points first, ties in alphabetical order
int compareTeams(const void *pa, const void *pb) {
    const Team *a = pa;
    const Team *b = pb;
    if (a->points != b->points) {
        return a->points > b->points ? -1 : 1;
    }
    return strcmp(a->name, b->name);
}

int main() {
    Team league[200];
    int teamCount;
    scanf("%d", &teamCount);
    for (int i = 0; i < teamCount; i++) {
        scanf("%31s %d", league[i].name, &league[i].points);
    }
    qsort(league, teamCount, sizeof(Team), compareTeams);
    for (int i = 0; i < teamCount; i++) {
        printf("%d. %s %d\n", i + 1, league[i].name, league[i].points);
    }
    return 0;
}
