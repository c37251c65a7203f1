#include <stdio.h>

enum { CAPACITY = 1024 };

struct job {
	int id;
	int remaining;
};

static struct job ring[CAPACITY];
static int front, length;

static void enqueue(struct job j)
{
	ring[(front + length++) % CAPACITY] = j;
}

static struct job dequeue(void)
{
	struct job j = ring[front];
	front = (front + 1) % CAPACITY;
	length--;
	return j;
}

int main(void)
{
	int jobs, quantum, now = 0;
	struct job cur;

	scanf("%d %d", &jobs, &quantum);
	for (cur.id = 1; cur.id <= jobs; cur.id++) {
		scanf("%d", &cur.remaining);
		enqueue(cur);
	}
	while (length) {
		cur = dequeue();
		if (cur.remaining > quantum) {
			cur.remaining -= quantum;
			now += quantum;
			enqueue(cur);
		} else {
			now += cur.remaining;
			printf("job %d ends at %d\n", cur.id, now);
		}
	}
	return 0;
}
