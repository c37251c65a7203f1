#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <assert.h>

long stack[256];
int sp = 0;

void push(long v) { assert(sp < 256); stack[sp++] = v; }
long pop(void) { assert(sp > 0); return stack[--sp]; }

int main(void) {
    char token[24];
    while (scanf("%23s", token) != EOF) {
        if (token[1] == '\0' && strchr("+-*", token[0])) {
            long rhs = pop();
            long lhs = pop();
            if (token[0] == '+') push(lhs + rhs);
            else if (token[0] == '-') push(lhs - rhs);
            else push(lhs * rhs);
        } else {
            push(strtol(token, NULL, 10));
        }
    }
    printf("%ld\n", pop());
    return 0;
}
