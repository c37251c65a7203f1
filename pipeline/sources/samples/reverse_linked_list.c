#include <stdio.h>
#include <stdlib.h>

struct node {
	int value;
	struct node *next;
};

struct node *reverse(struct node *cur)
{
	struct node *prev = NULL;
	while (cur) {
		struct node *after = cur->next;
		cur->next = prev;
		prev = cur;
		cur = after;
	}
	return prev;
}

int main(void)
{
	struct node *head = NULL, **tail = &head;
	int v;

	while (scanf("%d", &v) == 1) {
		*tail = malloc(sizeof(struct node));
		if (*tail == NULL)
			return EXIT_FAILURE;
		(*tail)->value = v;
		(*tail)->next = NULL;
		tail = &(*tail)->next;
	}
	head = reverse(head);
	while (head != NULL) {
		struct node *done = head;
		printf("%d\n", head->value);
		head = head->next;
		free(done);
	}
	return 0;
}
