// The sum of the depths of a tree's vertices, from vertex 1.
#include <stdio.h>

static int first[200001], next[400002], target[400002], edges;

static void link(int from, int to) {
    target[++edges] = to, next[edges] = first[from], first[from] = edges;
}

static long long depths(int vertex, int parent, int depth) {
    long long sum = depth;
    for (int edge = first[vertex], degree = 0; edge; edge = next[edge], degree++) {
        if (target[edge] != parent) sum += depths(target[edge], vertex, depth + 1);
    }
    return sum;
}

int main(void) {
    int n, u, v;
    for (scanf("%d", &n); n > 1; n--) scanf("%d %d", &u, &v), link(u, v), link(v, u);
    printf("%lld\n", depths(1, 0, 0));
    return 0;
}
