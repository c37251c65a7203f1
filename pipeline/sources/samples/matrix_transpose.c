#include <stdio.h>
#include <stdlib.h>

int main(int argc, char *argv[]) {
    int nRows, nCols;
    scanf("%d %d", &nRows, &nCols);

    int **mat = (int **) malloc(nRows * sizeof(int *));
    if (mat == NULL) return 1;
    for (int i = 0; i < nRows; i++) {
        mat[i] = (int *) malloc(nCols * sizeof(int));
        if (mat[i] == NULL) return 1;
        for (int j = 0; j < nCols; j++)
            scanf("%d", &mat[i][j]);
    }

    for (int j = 0; j < nCols; j++) {
        for (int i = 0; i < nRows; i++)
            printf("%d ", mat[i][j]);
        printf("\n");
    }

    for (int i = 0; i < nRows; i++)
        free(mat[i]);
    free(mat);
    return 0;
}
