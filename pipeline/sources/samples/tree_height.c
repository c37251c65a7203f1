#include <stdio.h>
#include <stdlib.h>

/* Height of the search tree built by inserting the keys in order. */
typedef struct Tree Tree;
struct Tree
{
    int key;
    Tree *left, *right;
};

Tree *insert(Tree *t, int key)
{
    if (t == NULL)
    {
        t = calloc(1, sizeof(Tree));
        if (t == NULL)
            exit(1);
        t->key = key;
    }
    else if (key < t->key)
        t->left = insert(t->left, key);
    else if (key > t->key)
        t->right = insert(t->right, key);
    return t;
}

int height(const Tree *t)
{
    if (!t)
        return 0;
    int l = height(t->left), r = height(t->right);
    return 1 + (l > r ? l : r);
}

int main(void)
{
    Tree *root = NULL;
    int key;
    while (scanf("%d", &key) == 1)
        root = insert(root, key);
    printf("%d\n", height(root));
    return 0;
}
