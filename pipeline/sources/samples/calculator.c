#include <stdio.h>

int main(void) {
    int left, right;
    char op;
    while (scanf("%d %c %d", &left, &op, &right) == 3) {
        switch (op) {
        case '+':
            printf("%d\n", left + right);
            break;
        case '-':
            printf("%d\n", left - right);
            break;
        case '*':
            printf("%d\n", left * right);
            break;
        case '/':
            if (right == 0) printf("undefined\n");
            else printf("%d\n", left / right);
            break;
        default:
            printf("unknown operator '%c'\n", op);
        }
    }
    return 0;
}
